"""Reads the transcripts of coding assistants. Each format is one module."""

from .archive import NotAnExport
from .export import read_export
from .transcript import is_transcript, read_transcript, with_branch

__all__ = ["NotAnExport", "is_transcript", "read_export", "read_transcript", "with_branch"]
