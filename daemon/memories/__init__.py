"""The only code that writes a memory."""
