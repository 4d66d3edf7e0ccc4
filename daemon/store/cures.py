"""The failures that each cure was found in, or was for."""

from ...tasks.work.cures import Cure
from .database import Connection, column, single
from .items import Scopes, in_scopes
from .recalling import HEADLESS

MOST_CASES = 2000  # the latest, which are all that a failure is compared with

_CASES = (
    "cure_cases c CROSS JOIN items i ON i.id = c.memory CROSS JOIN memories m ON m.id = c.memory "
    "CROSS JOIN actions a ON a.id = c.failure"
)


def cases(db: Connection, scopes: Scopes, *, only_active: bool) -> dict[int, list[Cure]]:
    """For each cure, the times that it worked, oldest first."""
    query = (
        f"SELECT memory, wrong, excerpt, way, is_setup FROM {_CASES} WHERE worked "
        f"AND {in_scopes(scopes)} AND (status = 'active' OR NOT ?) ORDER BY a.time DESC LIMIT ?"
    )
    found: dict[int, list[Cure]] = {}
    for id, *case in reversed(db.execute(query, [only_active, MOST_CASES]).fetchall()):
        found.setdefault(id, []).append(Cure(*case))
    return found


def recurring(db: Connection, scopes: Scopes, sessions: int, headless: bool) -> list[int]:
    """Those with a way round whose failure came in that many conversations, the most first."""
    query = (
        f"SELECT memory FROM {_CASES} WHERE {in_scopes(scopes)} AND status = 'active' "
        f"AND (? OR NOT {HEADLESS.format('a.session')}) "
        "GROUP BY memory HAVING count(DISTINCT a.session) >= ? AND max(way) != '' "
        "ORDER BY count(DISTINCT a.session) DESC, sum(worked) DESC, max(a.time) DESC"
    )
    return column(db.execute(query, [headless, sessions]))


def add_case(
    db: Connection, id: int, failure: int, worked: bool | None, cure: Cure | None = None
) -> None:
    shown = [cure.wrong, cure.way, cure.is_setup] if cure else ["", "", False]
    query = "INSERT OR REPLACE INTO cure_cases VALUES (?, ?, ?, ?, ?, ?)"
    db.execute(query, [id, failure, worked, *shown])


def drop_cases(db: Connection, failure: int) -> list[int]:
    """Gives the cures that had been tried on it."""
    query = "DELETE FROM cure_cases WHERE failure = ? RETURNING memory, worked"
    return [id for id, worked in db.execute(query, [failure]) if worked is not None]


def verdicts(db: Connection, id: int) -> list[bool]:
    """Whether it worked each time that it was tried, oldest first."""
    query = (
        "SELECT worked FROM cure_cases JOIN actions a ON a.id = failure "
        "WHERE memory = ? AND worked NOT NULL ORDER BY a.time, a.id"
    )
    return [bool(worked) for worked in column(db.execute(query, [id]))]


def was_cured(db: Connection, failure: int) -> bool:
    query = "SELECT EXISTS (SELECT 1 FROM cure_cases WHERE failure = ? AND worked)"
    return bool(single(db.execute(query, [failure])))


def count_sessions(db: Connection, id: int) -> int:
    query = (
        "SELECT count(DISTINCT session) FROM cure_cases JOIN actions a ON a.id = failure "
        "WHERE memory = ?"
    )
    return int(single(db.execute(query, [id])))
