"""Conversations, and which of them need a summary."""

from typing import NamedTuple

from ...tasks.records import Session
from .database import LIST, Connection, as_list, column, single

STRETCH = 15  # the turns that one summary covers


class Stored(NamedTuple):
    """A conversation's part in one project. Most have only one."""

    id: int
    uid: str
    scope: int
    client: str
    cwd: str | None
    path: str | None
    branch: str | None
    last_time: float
    last_turn: int
    unsummarized_from: int | None
    forked_from: int | None
    forked_at: float | None


_SELECT = f"SELECT {', '.join(Stored._fields)} FROM sessions"
_SUMMARY_IS_DUE = (
    "unsummarized_from IS NOT NULL AND (ended OR last_time <= ? "
    f"OR (last_turn + 1) / {STRETCH} > unsummarized_from / {STRETCH})"
)


def find(db: Connection, uid: str) -> Stored | None:
    """The part in which the conversation last spoke."""
    return max(parts(db, uid), key=lambda part: (part.last_time, part.id), default=None)


def parts(db: Connection, uid: str) -> list[Stored]:
    return [Stored(*row) for row in db.execute(f"{_SELECT} WHERE uid = ? ORDER BY id", [uid])]


def get(db: Connection, id: int) -> Stored | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", [id]).fetchone()
    return Stored(*row) if row else None


def after(db: Connection, id: int, limit: int) -> list[Stored]:
    rows = db.execute(f"{_SELECT} WHERE id > ? ORDER BY id LIMIT ?", [id, limit])
    return [Stored(*row) for row in rows]


def places(db: Connection) -> list[tuple[str | None, str, str | None]]:
    """The folder, uid and transcript of each."""
    return db.execute("SELECT cwd, uid, path FROM sessions").fetchall()


def ensure(db: Connection, session: Session, scope: int, path: str | None = None) -> Stored:
    query = f"{_SELECT} WHERE uid = ? AND scope = ?"
    if (row := db.execute(query, [session.id, scope]).fetchone()) is None:
        end = single(db.execute("SELECT time FROM endings WHERE session = ?", [session.id]))
        row = db.execute(
            "INSERT INTO sessions (uid, scope, client, cwd, path, ended, last_time) "
            f"VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING {', '.join(Stored._fields)}",
            [session.id, scope, session.client, session.cwd, path, end is not None, end or 0],
        ).fetchone()
    stored = Stored(*row)
    if session.branch and session.branch != stored.branch:
        db.execute("UPDATE sessions SET branch = ? WHERE id = ?", [session.branch, stored.id])
    return stored


def note_turn(db: Connection, id: int, turn: int, time: float) -> None:
    """A turn was added or changed, so its stretch needs a new summary."""
    db.execute(
        "UPDATE sessions SET ended = ended AND last_time >= ?3, last_time = max(last_time, ?3), "
        "last_turn = max(last_turn, ?2), "
        "unsummarized_from = min(ifnull(unsummarized_from, ?2), ?2) WHERE id = ?1",
        [id, turn, time],
    )


def note_fork(db: Connection, id: int, original: int, time: float) -> None:
    query = "UPDATE sessions SET forked_from = ?, forked_at = ? WHERE id = ?"
    db.execute(query, [original, time, id])


def note_end(db: Connection, uid: str, time: float) -> None:
    """Also covers the lines, perhaps all, that are read only after the hook that says so."""
    db.execute("INSERT OR REPLACE INTO endings VALUES (?, ?)", [uid, time])
    query = "UPDATE sessions SET ended = 1, last_time = max(last_time, ?) WHERE uid = ?"
    db.execute(query, [time, uid])


def drop_endings_before(db: Connection, time: float) -> None:
    db.execute("DELETE FROM endings WHERE time < ?", [time])


def to_summarize(db: Connection, quiet_since: float, limit: int) -> list[int]:
    query = f"SELECT id FROM sessions WHERE {_SUMMARY_IS_DUE} ORDER BY last_time DESC LIMIT ?"
    return column(db.execute(query, [quiet_since, limit]))


def count_to_summarize(db: Connection, quiet_since: float) -> int:
    query = f"SELECT count(*) FROM sessions WHERE {_SUMMARY_IS_DUE}"
    return int(single(db.execute(query, [quiet_since])))


def set_unsummarized_from(db: Connection, id: int, turn: int | None) -> None:
    db.execute("UPDATE sessions SET unsummarized_from = ? WHERE id = ?", [turn, id])


def drop_empty(db: Connection, ids: list[int]) -> None:
    db.execute(
        f"DELETE FROM sessions WHERE id IN {LIST} "
        "AND NOT EXISTS (SELECT 1 FROM messages WHERE session = sessions.id)",
        [as_list(ids)],
    )
