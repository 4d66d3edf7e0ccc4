"""Transcript files, and how far each has been read."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from ...tasks.records import Chunk
from . import meta
from .database import Connection, column, single

LIVE, BACKLOG = 0, 1  # ranks in the line

Ignored = list[tuple[str, str | None]]  # each session and folder that was kept out


class Sighting(NamedTuple):
    path: str
    signature: str
    modified: float


class File(NamedTuple):
    path: str
    signature: str
    cursor: str | None
    ignored: Ignored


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
    query = "SELECT path, signature, cursor, ignored FROM files WHERE id = ?"
    row = db.execute(query, [id]).fetchone()
    return File(os.fsdecode(row[0]), row[1], row[2], _ignored(row[3])) if row else None


def advance(db: Connection, id: int, file: File, chunk: Chunk) -> None:
    """A long file goes to the back of the line; one that changed meanwhile keeps its rank."""
    kept_out = json.dumps(file.ignored) if file.ignored else None
    db.execute(
        "UPDATE files SET cursor = ?, skipped = ?, problem = nullif(?, ''), ignored = ?, "
        "rank = CASE WHEN ? THEN rank + 1 WHEN signature != ? THEN rank END WHERE id = ?",
        [chunk.cursor, chunk.skipped, chunk.problem, kept_out, chunk.more, file.signature, id],
    )


def ignored(db: Connection) -> list[tuple[str, Ignored]]:
    rows = db.execute("SELECT path, ignored FROM files WHERE ignored IS NOT NULL")
    return [(os.fsdecode(path), _ignored(listed)) for path, listed in rows]


def problems(db: Connection) -> dict[str, str]:
    """The files of which nothing could be made, each with the reason."""
    rows = db.execute("SELECT path, problem FROM files WHERE problem IS NOT NULL ORDER BY path")
    return {os.fsdecode(path): problem for path, problem in rows}


def profile_folders(db: Connection) -> list[str]:
    """The transcript folders of every profile that we were ever run in."""
    return list(json.loads(meta.get(db, "profile folders", "[]")))


def set_profile_folders(db: Connection, folders: list[str]) -> None:
    meta.put(db, "profile folders", json.dumps(folders))


def drop(db: Connection, paths: Iterable[str]) -> None:
    db.executemany("DELETE FROM files WHERE path = ?", [[os.fsencode(path)] for path in paths])


def skipped_lines(db: Connection) -> int:
    return int(single(db.execute("SELECT total(skipped) FROM files")))


def _ignored(listed: str | None) -> Ignored:
    return [(session, folder) for session, folder in json.loads(listed or "[]")]
