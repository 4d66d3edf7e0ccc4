"""Reads the transcripts of coding assistants. Each format is one module."""

from .archive import NotAnExport
from .export import read_export
from .transcript import is_transcript, read_to_end, read_transcript, with_branch

__all__ = [
    "NotAnExport",
    "is_transcript",
    "read_export",
    "read_to_end",
    "read_transcript",
    "with_branch",
]
