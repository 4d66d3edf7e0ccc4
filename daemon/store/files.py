"""Transcript files, and how far each has been read."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from .database import Connection, column, single

LIVE, BACKLOG = 0, 1  # places in the line


class Sighting(NamedTuple):
    path: str
    stamp: str
    modified: float


class File(NamedTuple):
    path: str
    stamp: str
    cursor: str | None


def stamps(db: Connection) -> dict[str, str]:
    return {os.fsdecode(path): stamp for path, stamp in db.execute("SELECT path, stamp FROM files")}


def note_changed(db: Connection, sighting: Sighting, place: int) -> int:
    cursor = db.execute(
        "INSERT INTO files (path, stamp, modified, place) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT (path) DO UPDATE SET stamp = ?2, modified = ?3, place = ?4 RETURNING id",
        [os.fsencode(sighting.path), sighting.stamp, sighting.modified, place],
    )
    return int(single(cursor))


def to_capture(db: Connection, place: int, limit: int) -> list[int]:
    """Oldest first, so that a conversation is met before its forks."""
    condition = "place = 0" if place == LIVE else "place > 0"
    query = f"SELECT id FROM files WHERE {condition} ORDER BY place, modified, path LIMIT ?"
    return column(db.execute(query, [limit]))


def get(db: Connection, id: int) -> File | None:
    row = db.execute("SELECT path, stamp, cursor FROM files WHERE id = ?", [id]).fetchone()
    return File(os.fsdecode(row[0]), row[1], row[2]) if row else None


def advance(db: Connection, id: int, file: File, cursor: str, skipped: int, more: bool) -> None:
    """A long file goes to the back of the line; one that changed meanwhile keeps its place."""
    db.execute(
        "UPDATE files SET cursor = ?, skipped = ?, ignored = NULL, "
        "place = CASE WHEN ? THEN place + 1 WHEN stamp != ? THEN place END WHERE id = ?",
        [cursor, skipped, more, file.stamp, id],
    )


def set_ignored(db: Connection, id: int, session: str, cwd: str | None) -> None:
    query = "UPDATE files SET ignored = ?, place = NULL WHERE id = ?"
    db.execute(query, [json.dumps([session, cwd]), id])


def ignored(db: Connection) -> list[tuple[str, ...]]:
    """The path, session and working directory of each file that was kept out."""
    rows = db.execute("SELECT path, ignored FROM files WHERE ignored IS NOT NULL")
    return [(os.fsdecode(path), *json.loads(details)) for path, details in rows]


def drop(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in paths])


def skipped_lines(db: Connection) -> int:
    return int(single(db.execute("SELECT total(skipped) FROM files")))
