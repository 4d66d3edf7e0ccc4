"""Transcript files, and how far each has been read."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from .database import Connection, column, single

LIVE, BACKLOG = 0, 1  # ranks in the line


class Sighting(NamedTuple):
    path: str
    signature: str
    modified: float


class File(NamedTuple):
    path: str
    signature: str
    cursor: str | None


def signatures(db: Connection) -> dict[str, str]:
    return {
        os.fsdecode(path): signature
        for path, signature in db.execute("SELECT path, signature FROM files")
    }


def note_changed(db: Connection, sighting: Sighting, rank: int) -> int:
    cursor = db.execute(
        "INSERT INTO files (path, signature, modified, rank) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT (path) DO UPDATE SET signature = ?2, modified = ?3, rank = ?4 RETURNING id",
        [os.fsencode(sighting.path), sighting.signature, sighting.modified, rank],
    )
    return int(single(cursor))


def to_capture(db: Connection, rank: int, limit: int) -> list[int]:
    """Oldest first, so that a conversation is met before its forks."""
    condition = "rank = 0" if rank == LIVE else "rank > 0"
    query = f"SELECT id FROM files WHERE {condition} ORDER BY rank, modified, path LIMIT ?"
    return column(db.execute(query, [limit]))


def get(db: Connection, id: int) -> File | None:
    row = db.execute("SELECT path, signature, cursor FROM files WHERE id = ?", [id]).fetchone()
    return File(os.fsdecode(row[0]), row[1], row[2]) if row else None


def advance(db: Connection, id: int, file: File, cursor: str, skipped: int, more: bool) -> None:
    """A long file goes to the back of the line; one that changed meanwhile keeps its rank."""
    db.execute(
        "UPDATE files SET cursor = ?, skipped = ?, ignored = NULL, "
        "rank = CASE WHEN ? THEN rank + 1 WHEN signature != ? THEN rank END WHERE id = ?",
        [cursor, skipped, more, file.signature, id],
    )


def set_ignored(db: Connection, id: int, session: str, cwd: str | None) -> None:
    query = "UPDATE files SET ignored = ?, rank = NULL WHERE id = ?"
    db.execute(query, [json.dumps([session, cwd]), id])


def ignored(db: Connection) -> list[tuple[str, ...]]:
    """The path, session and working directory of each file that was kept out."""
    rows = db.execute("SELECT path, ignored FROM files WHERE ignored IS NOT NULL")
    return [(os.fsdecode(path), *json.loads(details)) for path, details in rows]


def drop(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in paths])


def skipped_lines(db: Connection) -> int:
    return int(single(db.execute("SELECT total(skipped) FROM files")))
