"""Single values: the embedding model, last runs, counters."""

from typing import Any

from .database import Connection, single

TO_SCRUB = "text to scrub"  # deleted text may linger in the files and the backups
ERASURES = "erasures"  # how many were carried out
LINK = "link"  # while a folder is linked, the terms on which it is; the triggers look at it


def get(db: Connection, key: str, default: Any = None) -> Any:
    value = single(db.execute("SELECT value FROM meta WHERE key = ?", [key]))
    return default if value is None else value


def put(db: Connection, key: str, value: str | float) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])


def epoch(db: Connection) -> int:
    return int(get(db, "epoch", 0))


def start_epoch(db: Connection) -> None:
    """Say that the index in memory has to be loaded anew."""
    put(db, "epoch", epoch(db) + 1)
