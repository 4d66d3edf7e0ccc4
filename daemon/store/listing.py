"""Lists of memories, by filter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .database import LIST, Connection, as_list, column
from .items import Memory, Scopes, in_scopes, load_memories

NOT_IGNORED = f"ifnull(i.session, 0) NOT IN {LIST}"  # takes the ignored sessions
_STATUS = (
    "ifnull((SELECT status FROM memories WHERE id = i.states AND status = 'superseded'), "
    "iif(i.corrected_by, 'superseded', status))"
)


class Filter(NamedTuple):
    scopes: Scopes = None
    session: int | None = None
    type: str | None = None
    tags: Sequence[str] = ()
    status: str = "any"
    unused_since: float | None = None  # or expired, or a suggestion
    suggested: bool | None = None
    since: float | None = None
    until: float | None = None
    ignored: Sequence[int] = ()  # sessions whose memories are left out
    statements_first: bool = False  # then cures, then summaries


def every_memory(db: Connection) -> Iterator[Memory]:
    last = 0
    while page := memories_after(db, last, 1000):
        yield from page
        last = page[-1].id


def memories_after(db: Connection, id: int, limit: int) -> list[Memory]:
    query = "SELECT id FROM memories WHERE id > ? ORDER BY id LIMIT ?"
    return load_memories(db, column(db.execute(query, [id, limit])))


def memory_ids(db: Connection, only: Filter, limit: int = -1, offset: int = 0) -> list[int]:
    """Newest first."""
    tables, parameters = _matching(only)
    kinds = "type = 'summary', origin = 'work', " if only.statements_first else ""
    order = f"{kinds}i.time DESC, i.id DESC"
    query = f"SELECT i.id FROM {tables} ORDER BY {order} LIMIT ? OFFSET ?"
    return column(db.execute(query, [*parameters, limit, offset]))


def count_by_state(db: Connection, only: Filter) -> list[tuple[int, str, int]]:
    """For each scope, how many have each status, or are `suggested` or `ignored`."""
    tables, parameters = _matching(only._replace(status="any", suggested=None, ignored=()))
    state = (
        f"iif(i.session IN {LIST}, 'ignored', "
        f"iif(suggested AND {_STATUS} = 'active', 'suggested', {_STATUS}))"
    )
    query = f"SELECT scope, {state}, count(*) FROM {tables} GROUP BY 1, 2"
    return db.execute(query, [as_list(only.ignored), *parameters]).fetchall()


def _matching(only: Filter) -> tuple[str, list[Any]]:
    optional = [
        (
            "(i.session = ? OR scope IN (SELECT id FROM scopes WHERE name LIKE 'session:%'))",
            only.session,
        ),
        ("i.time >= ?", only.since),
        ("i.time <= ?", only.until),
        ("type = ?", only.type),
        ("suggested = ?", only.suggested),
        (NOT_IGNORED, as_list(only.ignored) if only.ignored else None),
        (f"{_STATUS} = ?", None if only.status == "any" else only.status),
        (
            "(status = 'expired' OR status = 'active' AND NOT pinned AND type != 'summary' "
            "AND (suggested OR last_used <= ?))",
            only.unused_since,
        ),
        *(("? IN (SELECT value FROM json_each(tags))", tag) for tag in only.tags),
    ]
    given = [(condition, value) for condition, value in optional if value is not None]
    conditions = ["source >= 2", in_scopes(only.scopes), *(condition for condition, _ in given)]
    # Across every scope, reading in order is ten times as fast as hopping about by the index.
    how = "NOT INDEXED" if only.scopes is None else "INDEXED BY items_that_are_memories"
    tables = f"items i {how} JOIN memories m ON m.id = i.id"
    return f"{tables} WHERE {' AND '.join(conditions)}", [value for _, value in given]
