"""The process, its socket, and the two ways in: operations and hooks."""
