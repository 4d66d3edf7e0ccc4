"""What people and tools call."""
