"""Passages and memories: what they share, and reading them whole."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tasks.records import PASTED, Activity, Author, MemoryType, MessageKind, Role
from ...tasks.text.terms import is_unspaced, terms
from .database import LIST, Connection, as_list, single

Scopes = tuple[int, ...] | None  # None is every scope


class Source(IntEnum):
    USER = 0
    ASSISTANT = 1
    MEMORY = 2
    SUMMARY = 3


class Position(NamedTuple):
    """Where and when something was said."""

    scope: int
    session: int | None
    turn: int
    time: float


@dataclass(frozen=True)
class Item:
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
    author: Author | None
    type: MemoryType | str


@dataclass(frozen=True)
class Passage(Item):
    kind: MessageKind
    interim: bool  # the assistant went on to say more in the same turn


@dataclass(frozen=True)
class Memory(Item):
    type: MemoryType
    uid: str
    origin: str
    importance: float
    confidence: float
    suggested: bool
    pinned: bool
    times_said: int
    last_said: float
    access_count: int
    last_used: float
    changed: float  # by a person; 0 if never
    expires: float | None
    key: str | None
    situation: str
    dismissals: int
    missing_file: str | None
    tags: tuple[str, ...]
    activities: tuple[Activity, ...]

    @property
    def is_curated(self) -> bool:
        """A person saved, edited, pinned or restored it, so deriving again leaves it alone."""
        return self.origin == "manual" or bool(self.pinned or self.changed)

    @property
    def is_dismissed(self) -> bool:
        """Called not useful as often as it was said, so it is no longer given for what it is."""
        return self.dismissals >= max(1, self.times_said) and not self.pinned


_SHARED = (
    "c.name, i.scope, i.time, i.turn, s.uid, s.id, s.cwd, s.path, "
    f"replace(g.uid, '{PASTED}', ''), g.id, g.role, g.author"
)
_JOINS = (
    "JOIN scopes c ON c.id = i.scope LEFT JOIN sessions s ON s.id = i.session "
    "LEFT JOIN memories stated ON stated.id = i.states AND stated.status = 'superseded'"
)
_PASSAGES = f"""
    SELECT i.id, substr(g.text, i.start + 1, p.stop - i.start),
        iif(ifnull(stated.id, i.corrected_by), 'superseded', 'active'),
        ifnull(stated.superseded_by, i.corrected_by), {_SHARED}, 'passage', g.kind,
        g.kind = 'reply' AND EXISTS (SELECT 1 FROM messages
            WHERE session = g.session AND turn = g.turn AND id > g.id AND kind = 'reply')
    FROM passages p JOIN items i ON i.id = p.id JOIN messages g ON g.id = p.message {_JOINS}
    WHERE p.id IN {LIST}
"""
_MEMORIES = f"""
    SELECT i.id, m.text, iif(ifnull(stated.id, i.corrected_by), 'superseded', m.status),
        coalesce(stated.superseded_by, i.corrected_by, m.superseded_by), {_SHARED},
        {", ".join(f"m.{field.name}" for field in fields(Memory)[len(fields(Item)) - 1 :])}
    FROM memories m JOIN items i ON i.id = m.id LEFT JOIN messages g ON g.id = m.message {_JOINS}
    WHERE m.id IN {LIST}
"""


def load(db: Connection, ids: Sequence[int]) -> list[Item]:
    """Those that still exist, in the order asked for."""
    if not ids:
        return []
    found: dict[int, Item] = {memory.id: memory for memory in load_memories(db, ids)}
    for id, text, *rest in db.execute(_PASSAGES, [as_list(ids)]):
        found[id] = Passage(id, text.strip(), *rest)
    return [found[id] for id in ids if id in found]


def load_memories(db: Connection, ids: Sequence[int]) -> list[Memory]:
    found = {}
    for row in db.execute(_MEMORIES, [as_list(ids)]):
        values: list[Any] = [*row[:-2], *(tuple(json.loads(listed)) for listed in row[-2:])]
        found[row[0]] = Memory(*values)
    return [found[id] for id in ids if id in found]


def get(db: Connection, id: int) -> Item | None:
    return next(iter(load(db, [id])), None)


def get_memory(db: Connection, id: int | None) -> Memory | None:
    return next(iter(load_memories(db, [id or 0])), None)


def in_scopes(scopes: Scopes, name: str = "scope") -> str:
    return "1" if scopes is None else f"{name} IN ({', '.join(f'{id:d}' for id in scopes)})"


def add(db: Connection, position: Position, source: Source, text: str, start: int = 0) -> int:
    words, asks = terms(text), "?" in text[-200:] or "？" in text[-100:]
    id = db.execute(
        "INSERT INTO items (scope, session, turn, time, source, length, start, asks, unspaced) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [*position, int(source), len(words), start, asks, is_unspaced(text)],
    ).lastrowid
    assert id is not None
    _index(db, id, position.scope, words)
    return id


def reindex(db: Connection, id: int, text: str) -> None:
    scope = single(db.execute("SELECT scope FROM items WHERE id = ?", [id]))
    db.execute("DELETE FROM keywords WHERE rowid = ?", [id])
    _index(db, id, scope, terms(text))


def delete(db: Connection, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM items WHERE id IN {LIST}", [as_list(ids)])


def rows_after(db: Connection, scopes: Scopes, id: int) -> sqlite3.Cursor:
    return db.execute(
        "SELECT id, ifnull(session, -id), turn, source, time, length, start, asks, "
        f"unspaced FROM items WHERE {in_scopes(scopes)} AND id > ?",
        [id],
    )


def removed_after(db: Connection, seq: int) -> list[tuple[int, int]]:
    return db.execute("SELECT seq, item FROM removed WHERE seq > ? ORDER BY seq", [seq]).fetchall()


def clear_removed(db: Connection) -> None:
    db.execute("DELETE FROM removed")


def postings(db: Connection, term: str, scopes: Scopes, limit: int) -> NDArray[np.int64]:
    """An item's id for each time that the term occurs in it, up to a limit."""
    if scopes is None:
        condition, parameters = "term >= ? AND term < ?", [f"{term}_", f"{term}`"]
    else:
        condition = f"term IN ({', '.join('?' * len(scopes))})"
        parameters = [f"{term}_{scope}" for scope in scopes]
    query = f"SELECT group_concat(doc) FROM (SELECT doc FROM postings WHERE {condition} LIMIT ?)"
    ids = single(db.execute(query, [*parameters, limit]))
    return np.fromstring(ids, np.int64, sep=",") if ids else np.empty(0, np.int64)


def _index(db: Connection, id: int, scope: int, words: list[str]) -> None:
    scoped = f"_{scope} ".join([*words, ""])
    db.execute("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", [id, scoped])
