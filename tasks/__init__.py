"""The queue, and what each job computes. Records in, records out: no SQL, no sockets."""
