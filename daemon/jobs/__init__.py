"""One module a job. Each says what is due, and runs one id: load, compute, commit."""
