"""A Claude.ai data export: a ZIP that holds conversations.json, or that file alone."""

from collections.abc import Iterator
from pathlib import Path

from claude_mem.tasks.records import Message, Session

MAX_EXPORT_BYTES = 1 << 30


class NotAnExport(ValueError):
    """The file is of another kind."""


def read_export(path: Path) -> Iterator[tuple[Session, Message]]:
    raise NotAnExport(path)
