"""Conversations by time, branch and file, and the parts of one that tell of its work."""

from typing import NamedTuple

from ...tasks.records import Message
from .database import Connection, column
from .items import Scopes, in_scopes

_MESSAGE = "SELECT uid, role, text, time, kind, author FROM messages"
_START = "(SELECT time FROM messages WHERE session = s.id ORDER BY turn, id LIMIT 1)"
_END = (
    "(SELECT time FROM messages WHERE session = s.id AND kind != 'title' "
    "ORDER BY turn DESC, id DESC LIMIT 1)"
)


class Filter(NamedTuple):
    scopes: Scopes = None
    since: float | None = None
    until: float | None = None
    branch: str | None = None
    file: str | None = None  # a path within the repository, its end, or a folder


def session_ids(db: Connection, only: Filter) -> list[int]:
    """The one that spoke last comes first."""
    query = f"""
        SELECT id FROM sessions s WHERE {in_scopes(only.scopes)}
        AND (:since IS NULL OR {_END} >= :since) AND (:until IS NULL OR {_START} <= :until)
        AND (:branch IS NULL OR branch = :branch)
        AND (:file IS NULL OR EXISTS (SELECT 1 FROM actions WHERE session = s.id
            AND kind = 'change'
            AND (:file = '' OR instr('/' || target || '/', '/' || :file || '/'))))
        ORDER BY {_END} DESC, id DESC
    """
    return column(db.execute(query, only._asdict()))


def span(db: Connection, session: int) -> tuple[str, float, float]:
    """Its scope's name, its start and its end."""
    query = (
        f"SELECT c.name, ifnull({_START}, last_time), ifnull({_END}, last_time) "
        "FROM sessions s JOIN scopes c ON c.id = s.scope WHERE s.id = ?"
    )
    scope, start, end = db.execute(query, [session]).fetchone()
    return scope, start, end


def uids_starting(db: Connection, start: str, limit: int) -> list[str]:
    query = "SELECT DISTINCT uid FROM sessions WHERE uid >= ?1 AND uid < ?1 || x'f8' LIMIT ?2"
    return column(db.execute(query, [start, limit]))


def landmarks(db: Connection, session: int, first: int, last: int) -> list[Message]:
    """So many of its first and last turns, and its titles, plans and commits; in order."""
    query = (
        f"{_MESSAGE} WHERE session = ?1 AND (turn < ?2 OR kind IN ('title', 'plan', 'commit') "
        "OR turn > (SELECT max(turn) FROM messages WHERE session = ?1) - ?3) ORDER BY turn, id"
    )
    return [Message(*row) for row in db.execute(query, [session, first, last])]


def replies_between(
    db: Connection, session: int, start: float, end: float, limit: int
) -> list[tuple[int, float, str]]:
    query = (
        "SELECT id, time, text FROM messages WHERE session = ? AND kind = 'reply' "
        "AND time BETWEEN ? AND ? ORDER BY turn, id LIMIT ?"
    )
    return db.execute(query, [session, start, end, limit]).fetchall()


def summaries(db: Connection, session: int) -> list[int]:
    query = "SELECT id FROM items WHERE session = ? AND source = 3 ORDER BY turn"
    return column(db.execute(query, [session]))


def last_passage(db: Connection, session: int) -> list[int]:
    """The assistant's, if it has spoken."""
    query = "SELECT id FROM items WHERE session = ? AND source < 2 ORDER BY source DESC, turn DESC"
    return column(db.execute(f"{query}, id DESC LIMIT 1", [session]))
