"""The record of the work: commands with their outcome, and files read and changed."""

from collections.abc import Iterable
from typing import NamedTuple

from ...tasks.records import Action
from .database import LIST, Connection, as_list, column, single


class Row(NamedTuple):
    id: int
    session: int
    uid: str
    kind: str
    time: float
    target: str
    failed: int | None
    excerpt: str
    follows: int


_SELECT = f"SELECT {', '.join(Row._fields)} FROM actions"

# FTS5 writes out what it has gathered before any statement that may have to be undone halfway.
# VALUES in place of a SELECT, and OR FAIL, keep the two that capture runs from being such.


def add(db: Connection, session: int, action: Action, draft: str = "") -> None:
    """One that is stored already, as by the conversation that this one forked from, stays."""
    db.execute(
        "INSERT OR IGNORE INTO actions (session, uid, kind, time, target, excerpt, follows) "
        "VALUES (?, ?, ?, ?, ?, ?, (SELECT ifnull(max(id), 0) FROM messages))",
        [session, action.id, action.kind, action.time, action.target, draft],
    )


def get(db: Connection, id: int) -> Row | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", [id]).fetchone()
    return Row(*row) if row else None


def with_uid(db: Connection, uid: str) -> Row | None:
    row = db.execute(f"{_SELECT} WHERE uid = ?", [uid]).fetchone()
    return Row(*row) if row else None


def set_outcome(db: Connection, uid: str, failed: bool, excerpt: str) -> None:
    query = "UPDATE OR FAIL actions SET failed = ?, excerpt = ? WHERE uid = ?"
    db.execute(query, [failed, excerpt, uid])


def delete(db: Connection, session: int, uids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM actions WHERE session = ? AND uid IN {LIST}", [session, as_list(uids)])


def following(db: Connection, action: Row, limit: int) -> list[Row]:
    """The commands and changes that came next."""
    query = f"{_SELECT} WHERE session = ? AND id > ? AND kind != 'read' ORDER BY id LIMIT ?"
    return [Row(*row) for row in db.execute(query, [action.session, action.id, limit])]


def last_commands(db: Connection, session: int, limit: int) -> list[Row]:
    query = f"{_SELECT} WHERE session = ? AND kind = 'command' ORDER BY id DESC LIMIT ?"
    return [Row(*row) for row in db.execute(query, [session, limit])][::-1]


def files(db: Connection, session: int, kind: str) -> list[str]:
    """The latest first."""
    query = (
        "SELECT target FROM actions WHERE session = ? AND kind = ? "
        "GROUP BY target ORDER BY max(id) DESC"
    )
    return column(db.execute(query, [session, kind]))


def times_of_changes(db: Connection, session: int) -> list[float]:
    query = "SELECT time FROM actions WHERE session = ? AND kind = 'change'"
    return column(db.execute(query, [session]))


def to_examine(db: Connection, limit: int) -> list[int]:
    query = "SELECT id FROM actions WHERE failed AND NOT examined ORDER BY time LIMIT ?"
    return column(db.execute(query, [limit]))


def count_to_examine(db: Connection) -> int:
    return int(single(db.execute("SELECT count(*) FROM actions WHERE failed AND NOT examined")))


def set_examined(db: Connection, id: int) -> None:
    db.execute("UPDATE actions SET examined = 1 WHERE id = ?", [id])
