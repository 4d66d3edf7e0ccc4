"""Reading passages and memories whole, in one shape."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...tasks.records import MemoryType, Role
from .database import LIST, Connection, as_list, column, single
from .items import Scopes, in_scopes

SURE = 0.7  # below this confidence, about half of what is extracted is not worth keeping


class Memory(NamedTuple):
    """What a memory has and a passage has not."""

    uid: str
    type: MemoryType
    origin: str
    importance: float
    confidence: float
    pinned: bool
    times_said: int
    last_said: float
    access_count: int
    last_used: float
    changed: float
    expires: float | None
    key: str | None
    situation: str
    tags: tuple[str, ...]


class Entry(NamedTuple):
    id: int
    text: str
    status: str
    superseded_by: int | None
    scope: str
    scope_id: int
    time: float
    turn: int
    session: str | None
    session_id: int | None
    cwd: str | None
    path: str | None
    message: str | None
    message_id: int | None
    role: Role | None
    interim: bool  # the assistant went on to say more in the same turn
    memory: Memory | None

    @property
    def type(self) -> str:
        return self.memory.type if self.memory else "passage"

    @property
    def is_sure_memory(self) -> bool:
        return self.type != "summary" and self.memory is not None and self.memory.confidence >= SURE


class Filter(NamedTuple):
    scopes: Scopes = None
    session: int | None = None
    type: str | None = None
    tags: Sequence[str] = ()
    status: str = "any"
    unused_since: float | None = None  # or expired


_SHARED = "c.name, i.scope, i.time, i.turn, s.uid, s.id, s.cwd, s.path, g.uid, g.id, g.role"
_JOINS = (
    "JOIN scopes c ON c.id = i.scope LEFT JOIN sessions s ON s.id = i.session "
    "LEFT JOIN memories stated ON stated.id = i.states AND stated.status = 'superseded'"
)
_PASSAGES = f"""
    SELECT i.id, substr(g.text, i.start + 1, p.stop - i.start),
        ifnull(stated.status, 'active'), stated.superseded_by, {_SHARED},
        EXISTS (SELECT 1 FROM messages WHERE session = g.session AND turn = g.turn AND id > g.id)
    FROM passages p JOIN items i ON i.id = p.id JOIN messages g ON g.id = p.message {_JOINS}
    WHERE p.id IN {LIST}
"""
_MEMORIES = f"""
    SELECT i.id, m.text, ifnull(stated.status, m.status),
        ifnull(stated.superseded_by, m.superseded_by), {_SHARED}, 0,
        {", ".join(f"m.{field}" for field in Memory._fields)}
    FROM memories m JOIN items i ON i.id = m.id LEFT JOIN messages g ON g.id = m.message {_JOINS}
    WHERE m.id IN {LIST}
"""
_STATUS = (
    "ifnull((SELECT status FROM memories WHERE id = i.states AND status = 'superseded'), status)"
)
_SHARED_FIELDS = len(Entry._fields) - 1


def load(db: Connection, ids: Sequence[int]) -> list[Entry]:
    """The entries that still exist, in the order asked for."""
    if not ids:
        return []
    wanted, found = [as_list(ids)], {}
    for id, text, *rest in db.execute(_PASSAGES, wanted):
        found[id] = Entry._make([id, text.strip(), *rest, None])
    for row in db.execute(_MEMORIES, wanted):
        memory = Memory._make([*row[_SHARED_FIELDS:-1], tuple(json.loads(row[-1]))])
        found[row[0]] = Entry._make([*row[:_SHARED_FIELDS], memory])
    return [found[id] for id in ids if id in found]


def get(db: Connection, id: int) -> Entry | None:
    return next(iter(load(db, [id])), None)


def every_memory(db: Connection) -> Iterator[Entry]:
    last = 0
    while page := memories_after(db, last, 1000):
        yield from page
        last = page[-1].id


def memories_after(db: Connection, id: int, limit: int) -> list[Entry]:
    query = "SELECT id FROM memories WHERE id > ? ORDER BY id LIMIT ?"
    return load(db, column(db.execute(query, [id, limit])))


def memory_ids(db: Connection, only: Filter, limit: int = -1, offset: int = 0) -> list[int]:
    """Newest first."""
    tables, parameters = _matching(only)
    query = f"SELECT i.id FROM {tables} ORDER BY i.time DESC, i.id DESC LIMIT ? OFFSET ?"
    return column(db.execute(query, [*parameters, limit, offset]))


def count_memories(db: Connection, only: Filter) -> int:
    tables, parameters = _matching(only)
    return int(single(db.execute(f"SELECT count(*) FROM {tables}", parameters)))


def pinned(db: Connection, scopes: Scopes) -> list[int]:
    query = (
        "SELECT id FROM memories CROSS JOIN items USING (id) "
        f"WHERE pinned AND {in_scopes(scopes)} ORDER BY changed DESC"
    )
    return column(db.execute(query))


def weightiest(db: Connection, scopes: Scopes, type: str, limit: int) -> list[int]:
    """Active memories that are not pinned. Being said again, or lately, adds weight."""
    tables, parameters = _matching(Filter(scopes, type=type))
    weight = (
        "importance * confidence + 0.1 * min(times_said, 4) "
        "+ 0.3 / (1 + abs(strftime('%s') - last_said) / (30 * 86400))"
    )
    query = (
        f"SELECT i.id FROM {tables} AND status = 'active' AND NOT pinned "
        f"AND confidence >= {SURE} ORDER BY {weight} DESC LIMIT ?"
    )
    return column(db.execute(query, [*parameters, limit]))


def passages_of(db: Connection, message: int) -> list[int]:
    return column(db.execute("SELECT id FROM passages WHERE message = ? ORDER BY id", [message]))


def _matching(only: Filter) -> tuple[str, list[Any]]:
    optional = [
        (
            "(i.session = ? OR scope IN (SELECT id FROM scopes WHERE name LIKE 'session:%'))",
            only.session,
        ),
        ("type = ?", only.type),
        (f"{_STATUS} = ?", None if only.status == "any" else only.status),
        (
            "(status = 'expired' OR status = 'active' AND NOT pinned AND type != 'summary' "
            "AND last_used <= ?)",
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
