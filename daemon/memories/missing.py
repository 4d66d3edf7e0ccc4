"""Marking a memory that names a file which has gone."""

from collections.abc import Mapping

from ..store import items, memories
from ..store.database import Connection


def mark_missing(db: Connection, gone: Mapping[int, str | None]) -> None:
    for memory in items.load_memories(db, list(gone)):
        name = gone[memory.id]
        if name is None or name in memory.text:  # it may have been edited since it was read
            memories.update(db, memory.id, missing_file=name)
