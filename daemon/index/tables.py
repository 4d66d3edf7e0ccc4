"""The index in memory: for each item of some scopes, the numbers that ranking needs.

It is only ever a copy of the database, and catches up with it before each query.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from ..store import embeddings, items, meta
from ..store.database import Connection
from ..store.items import Scopes
from .buffer import Buffer
from .vectors import Mask, Rows, Vectors

KEPT_TABLES = 8
PAGE = 4096


class Table:
    """Rows are in the order of their ids."""

    def __init__(self, scopes: Scopes, model: str) -> None:
        self.scopes, self.model = scopes, model
        self.lock = threading.Lock()
        self.ids, self.session, self.turn = Buffer(np.int64), Buffer(np.int32), Buffer(np.int32)
        self.source, self.time, self.length = Buffer(np.int8), Buffer(float), Buffer(np.float32)
        self.start, self.asks, self.unspaced = Buffer(np.int32), Buffer(bool), Buffer(bool)
        self.present = Buffer(bool)
        self.vectors = Vectors()
        self.mean_length = 1.0
        self.common_terms: set[str] = set()  # too frequent to look up
        self._last_removal = 0

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: Rows) -> Rows:
        """The rows of those ids that are here."""
        rows = np.searchsorted(self.ids.values, ids).clip(0, len(self) - 1)
        return rows[self.ids.values[rows] == ids] if len(self) else ids[:0]

    def mask_of(self, ids: Iterable[int]) -> Mask:
        mask = np.zeros(len(self), bool)
        mask[self.rows_of(np.fromiter(ids, np.int64))] = True
        return mask

    def catch_up(self, db: Connection) -> None:
        self._add_items(db)
        self._add_vectors(db)
        if removals := items.removed_after(db, self._last_removal):
            self._last_removal = removals[-1][0]
            self.present.values[self.rows_of(np.array(removals)[:, 1])] = False

    def _add_items(self, db: Connection) -> None:
        new = items.rows_after(db, self.scopes, int(self.ids.values[-1]) if len(self) else 0)
        pages = [np.array(page) for page in iter(lambda: new.fetchmany(PAGE), [])]
        if not pages:
            return
        rows = np.concatenate(pages)
        order = np.argsort(rows[:, 0])
        columns = (self.ids, self.session, self.turn, self.source, self.time, self.length)
        more = (self.start, self.asks, self.unspaced)
        for column, values in zip(columns + more, rows.T, strict=True):
            column.extend(values[order])
        self.present.extend(np.ones(len(rows), bool))
        self.vectors.slot_of.extend(np.full(len(rows), -1))
        self.mean_length = max(1.0, float(self.length.values.mean()))

    def _add_vectors(self, db: Connection) -> None:
        new = embeddings.vectors_after(db, self.scopes, self.vectors.last_seq)
        while page := new.fetchmany(PAGE):
            seqs, ids, blobs = zip(*page, strict=True)
            self.vectors.add(
                self.rows_of(np.array(ids)), np.array(seqs), embeddings.decode_vectors(blobs)
            )


class Index:
    """The tables that were used last."""

    def __init__(self) -> None:
        self._tables: dict[tuple[Scopes, int], Table] = {}
        self._lock = threading.Lock()

    @contextmanager
    def open(self, db: Connection, scopes: Scopes) -> Iterator[Table]:
        key = scopes, meta.epoch(db)
        with self._lock:
            if (table := self._tables.pop(key, None)) is None:
                table = Table(scopes, embeddings.vector_model(db))
            current = [(old, one) for old, one in self._tables.items() if old[1] >= key[1]]
            self._tables = dict([*current, (key, table)][-KEPT_TABLES:])
        with table.lock:
            table.catch_up(db)
            yield table

    def clear(self) -> None:
        self._tables = {}
