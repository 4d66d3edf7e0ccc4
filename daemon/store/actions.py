"""The record of the work: commands with their outcome, and files read and changed."""

from collections.abc import Iterable

from ...tasks.records import Action
from .database import LIST, Connection, as_list, single


def add(db: Connection, session: int, action: Action) -> None:
    """One that is stored already, as by the conversation that this one forked from, stays."""
    db.execute(
        "INSERT OR IGNORE INTO actions (session, uid, kind, time, target) VALUES (?, ?, ?, ?, ?)",
        [session, action.id, action.kind, action.time, action.target],
    )


def time_of(db: Connection, uid: str) -> float | None:
    time: float | None = single(db.execute("SELECT time FROM actions WHERE uid = ?", [uid]))
    return time


def set_outcome(db: Connection, uid: str, failed: bool, excerpt: str) -> None:
    db.execute("UPDATE actions SET failed = ?, excerpt = ? WHERE uid = ?", [failed, excerpt, uid])


def delete(db: Connection, session: int, uids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM actions WHERE session = ? AND uid IN {LIST}", [session, as_list(uids)])
