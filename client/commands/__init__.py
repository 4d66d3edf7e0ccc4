"""The sub-commands. Each parses its flags, makes a request and prints the reply."""
