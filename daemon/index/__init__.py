"""Keyword and vector lookup."""
