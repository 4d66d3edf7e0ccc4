"""Watching sources, ignore rules, finding the project, and storing what was read."""
