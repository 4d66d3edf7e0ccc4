"""What passages and memories share: an id, keywords and a vector."""

import sqlite3
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...tasks.records import Vector
from ...tasks.text.terms import is_unspaced, terms
from . import meta
from .database import LIST, Connection, as_list, column, single

Scopes = tuple[int, ...] | None  # None is every scope


class Source(IntEnum):
    USER = 0
    ASSISTANT = 1
    MEMORY = 2
    SUMMARY = 3


class Place(NamedTuple):
    scope: int
    session: int | None
    turn: int
    time: float


def in_scopes(scopes: Scopes, name: str = "scope") -> str:
    return "1" if scopes is None else f"{name} IN ({', '.join(f'{id:d}' for id in scopes)})"


def add(db: Connection, place: Place, source: Source, text: str, start: int = 0) -> int:
    words, asks = terms(text), "?" in text[-200:] or "？" in text[-100:]
    id = db.execute(
        "INSERT INTO items (scope, session, turn, time, source, length, start, asks, unspaced) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [*place, int(source), len(words), start, asks, is_unspaced(text)],
    ).lastrowid
    assert id is not None
    _index(db, id, place.scope, words)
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
        "unspaced FROM items "
        f"WHERE {in_scopes(scopes)} AND id > ?",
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


def to_embed(db: Connection, limit: int) -> list[int]:
    query = "SELECT id FROM items WHERE NOT embedded ORDER BY time DESC LIMIT ?"
    return column(db.execute(query, [limit]))


def count_to_embed(db: Connection) -> int:
    return int(single(db.execute("SELECT count(*) FROM items WHERE NOT embedded")))


def vector_model(db: Connection) -> str:
    return str(meta.get(db, "vector_model", ""))


def use_vector_model(db: Connection, model: str) -> None:
    if vector_model(db) != model:
        db.execute("DELETE FROM vectors")
        db.execute("UPDATE items SET embedded = 0 WHERE embedded")
        meta.put(db, "vector_model", model)
        meta.start_epoch(db)


def put_vector(db: Connection, id: int, vector: Vector, model: str) -> None:
    if model == vector_model(db):
        codes = np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()
        db.execute(
            "INSERT OR REPLACE INTO vectors (item, scope, vector) "
            "SELECT id, scope, ? FROM items WHERE id = ?",
            [codes, id],
        )
        db.execute("UPDATE items SET embedded = 1 WHERE id = ?", [id])


def drop_vectors(db: Connection, ids: Sequence[int]) -> None:
    db.execute(f"DELETE FROM vectors WHERE item IN {LIST}", [as_list(ids)])
    db.execute(f"UPDATE items SET embedded = 0 WHERE id IN {LIST}", [as_list(ids)])


def vectors_after(db: Connection, scopes: Scopes, seq: int) -> sqlite3.Cursor:
    query = f"SELECT seq, item, vector FROM vectors WHERE {in_scopes(scopes)} AND seq > ?"
    return db.execute(query, [seq])


def vectors_at(db: Connection, seqs: list[int]) -> dict[int, bytes]:
    return dict(db.execute(f"SELECT seq, vector FROM vectors WHERE seq IN {LIST}", [as_list(seqs)]))


def decode_vectors(blobs: Sequence[bytes]) -> Vector:
    codes = np.frombuffer(b"".join(blobs), np.int8).reshape(len(blobs), -1).astype(np.float32)
    codes /= np.sqrt(np.einsum("ij,ij->i", codes, codes))[:, None]
    return codes


def _index(db: Connection, id: int, scope: int, words: list[str]) -> None:
    scoped = f"_{scope} ".join([*words, ""])
    db.execute("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", [id, scoped])
