"""Fitting the scorer: record candidates and features once, then fit and score in seconds."""
