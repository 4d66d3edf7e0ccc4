"""Which of Claude Code's notes have been read."""

import os

from .database import Connection


def signatures(db: Connection) -> dict[str, str]:
    return {os.fsdecode(path): one for path, one in db.execute("SELECT path, signature FROM notes")}


def set_read(db: Connection, path: str, signature: str) -> None:
    db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [os.fsencode(path), signature])


def drop(db: Connection, path: str) -> None:
    db.execute("DELETE FROM notes WHERE path = ?", [os.fsencode(path)])


def places(db: Connection) -> list[tuple[int, str, str]]:
    """Claude Code's conversations, each with its transcript and its folder, oldest first."""
    return db.execute(
        "SELECT id, path, cwd FROM sessions WHERE client = 'claude-code' "
        "AND path IS NOT NULL AND cwd IS NOT NULL ORDER BY last_time"
    ).fetchall()
