"""The vector of each passage and memory."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from ...tasks.records import Vector
from . import meta
from .database import LIST, Connection, as_list, column, single
from .items import Scopes, in_scopes


def to_embed(db: Connection, limit: int) -> list[int]:
    query = "SELECT id FROM items WHERE NOT embedded ORDER BY time DESC LIMIT ?"
    return column(db.execute(query, [limit]))


def memories_to_embed(db: Connection, limit: int) -> list[int]:
    query = "SELECT id FROM items WHERE NOT embedded AND source = 2 ORDER BY time DESC LIMIT ?"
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
