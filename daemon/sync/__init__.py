"""Sync through a linked folder. docs/sync.md says how it works."""
