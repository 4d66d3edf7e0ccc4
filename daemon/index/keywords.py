"""BM25 over a table, from the postings in FTS5 and with the table's own statistics."""

import math
from collections.abc import Mapping

import numpy as np

from ...tasks.records import Vector
from ..store import items
from ..store.database import Connection
from .tables import Table
from .vectors import Mask, Rows, largest

K1, B = 0.9, 0.5
NEARBY = 2  # rows on each side
MOST_POSTINGS = 5000  # a term with more says little, and would take most of a hook's time


class Keywords:
    def __init__(self, db: Connection, table: Table, weights: Mapping[str, float]) -> None:
        self._table = table
        self._found: list[tuple[float, Rows]] = []  # a term's weight times its IDF, and its rows
        self._total = 0.0
        self.missing: set[str] = set()
        self.scores = np.zeros(len(table), np.float32)
        for term, weight in weights.items():
            if term not in table.common_terms:
                self._add(db, term, weight)

    def best(self, count: int, allowed: Mask | None) -> Rows:
        rows = np.flatnonzero(self.scores > 0)
        if allowed is not None:
            rows = rows[allowed[rows]]
        return rows[largest(self.scores[rows], count)]

    def coverage(self, rows: Rows) -> tuple[Vector, Vector]:
        """The share of the query, by rarity, in each row, and in it and its neighbours together."""
        window = self._neighbours(rows)
        own, nearby = np.zeros((2, len(rows)), np.float32)
        has_term = np.zeros(len(self._table), bool)
        for rarity, found in self._found:
            has_term[found] = True
            seen = has_term[window]
            has_term[found] = False
            own += rarity / self._total * seen[:, NEARBY]
            nearby += rarity / self._total * seen.any(axis=1)
        return own, nearby

    def _neighbours(self, rows: Rows) -> Rows:
        """The rows around each. Where one was not said next to it, the row itself stands in."""
        table, own = self._table, rows[:, None]
        session, turn = table.session.values, table.turn.values
        window = (own + np.arange(-NEARBY, NEARBY + 1)).clip(0, len(table) - 1)
        together = (session[window] == session[own]) & (abs(turn[window] - turn[own]) <= NEARBY)
        # Memories and summaries are stored side by side, whatever each is about.
        is_passage = table.source.values[window] < items.Source.MEMORY
        return np.where(together & is_passage, window, own)

    def _add(self, db: Connection, term: str, weight: float) -> None:
        table = self._table
        ids = items.postings(db, term, table.scopes, MOST_POSTINGS)
        if len(ids) == MOST_POSTINGS:
            table.common_terms.add(term)
            return
        rows, counts = np.unique(table.rows_of(ids), return_counts=True) if len(ids) else (ids, ids)
        rarity = weight * math.log(1 + (len(table) - len(rows) + 0.5) / (len(rows) + 0.5))
        self._total += rarity
        if len(rows):
            self._found.append((rarity, rows))
            damping = K1 * (1 - B + B * table.length.values[rows] / table.mean_length)
            self.scores[rows] += rarity * counts * (K1 + 1) / (counts + damping)
        else:
            self.missing.add(term)
