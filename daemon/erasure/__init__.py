"""Forgetting: what records it, and what carries it out."""
