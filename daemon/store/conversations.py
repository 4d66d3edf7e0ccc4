"""A conversation's messages as they are read: in the order said, across the projects it was in."""

from collections.abc import Sequence
from typing import NamedTuple

from ...tasks.records import PASTED
from .database import LIST, Connection, as_list, column, single

# Clients stamp a prompt a little after its hook has run, or a little before.
STAMPED_BEFORE_SECONDS, STAMPED_AFTER_SECONDS = 10, 60
_PROMPTS = (
    f"SELECT id FROM messages WHERE session IN {LIST} AND role = 'user' "
    f"AND author != 'other' AND uid NOT LIKE '%{PASTED}'"
)


class Whereabouts(NamedTuple):
    """What an ignore file can name a conversation by."""

    cwd: str | None
    uid: str
    path: str | None


def with_memories(db: Connection) -> dict[int, Whereabouts]:
    rows = db.execute(
        "SELECT id, cwd, uid, path FROM sessions "
        "WHERE id IN (SELECT session FROM items WHERE source >= 2)"
    )
    return {id: Whereabouts(*where) for id, *where in rows}


def folders(db: Connection, scope: int | None = None) -> list[tuple[int, str]]:
    """The working directories of one project or of all, each with its scope."""
    query = "SELECT scope, path FROM folders WHERE ifnull(?, scope) = scope"
    return db.execute(query, [scope]).fetchall()


def message_ids(db: Connection, parts: Sequence[int]) -> list[int]:
    query = (
        f"SELECT id FROM messages WHERE session IN {LIST} AND kind NOT IN ('recap', 'title') "
        "ORDER BY time, turn, id"
    )
    return column(db.execute(query, [as_list(parts)]))


def prompt_at(db: Connection, parts: Sequence[int], time: float) -> int | None:
    query = f"{_PROMPTS} AND time BETWEEN ? AND ? ORDER BY abs(time - ?) LIMIT 1"
    between = [time - STAMPED_BEFORE_SECONDS, time + STAMPED_AFTER_SECONDS]
    id: int | None = single(db.execute(query, [as_list(parts), *between, time]))
    return id


def prompt_before(db: Connection, parts: Sequence[int], time: float) -> int | None:
    query = f"{_PROMPTS} AND time <= ? ORDER BY time DESC LIMIT 1"
    id: int | None = single(db.execute(query, [as_list(parts), time]))
    return id


def first_prompt(db: Connection, parts: Sequence[int], since: float = 0) -> int | None:
    query = f"{_PROMPTS} AND time >= ? ORDER BY time, id LIMIT 1"
    id: int | None = single(db.execute(query, [as_list(parts), since]))
    return id
