"""Which version of the code made what is derived, and marking it to be made again."""

from collections.abc import Mapping

from . import meta
from .database import Connection

# What is marked keeps serving until its job has replaced it.
_MARKS = {
    "transcripts": "UPDATE files SET cursor = NULL, rank = 1",
    "passages": "UPDATE messages SET split = 0",
    "vectors": "UPDATE items SET embedded = 0",
    "memories": "UPDATE messages SET extracted = -1 WHERE extracted",
    "summaries": "UPDATE sessions SET unsummarized_from = 0",
}


def mark_outdated(db: Connection, current: Mapping[str, int]) -> None:
    for kind, mark in _MARKS.items():
        if meta.get(db, f"version of {kind}", 1) != current[kind]:
            db.execute(mark)
            meta.put(db, f"version of {kind}", current[kind])
