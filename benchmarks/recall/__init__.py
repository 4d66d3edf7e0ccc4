"""Recall on the coding set, LoCoMo and MADial."""
