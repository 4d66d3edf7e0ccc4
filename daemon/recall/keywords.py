"""BM25 over a shelf, from the postings in FTS5 and with the shelf's own statistics."""

import math
from collections.abc import Mapping

import numpy as np

from claude_mem.daemon.recall.shelf import Shelf
from claude_mem.daemon.recall.vectors import Mask, Rows, largest
from claude_mem.daemon.store import items
from claude_mem.daemon.store.database import Connection
from claude_mem.tasks.records import Vector

K1, B = 0.9, 0.5
MOST_POSTINGS = 5000  # a term with more says little, and would take most of a hook's time


class Keywords:
    def __init__(self, db: Connection, shelf: Shelf, weights: Mapping[str, float]) -> None:
        self.rarity: dict[str, float] = {}  # each term's weight times its IDF
        self.found: dict[str, Rows] = {}
        self.scores = np.zeros(len(shelf), np.float32)
        # The rarest terms of a query are usually its longest.
        for term in sorted(weights, key=len, reverse=True):
            if term not in shelf.common_terms:
                self._add(db, shelf, term, weights[term])

    def best(self, count: int, allowed: Mask | None) -> Rows:
        rows = np.flatnonzero(self.scores > 0)
        if allowed is not None:
            rows = rows[allowed[rows]]
        return rows[largest(self.scores[rows], count)]

    def coverage(self, rows: Rows) -> Vector:
        """The share of the query, by rarity, that each row has."""
        covered = np.zeros(len(rows), np.float32)
        for term, found in self.found.items():
            at = np.searchsorted(found, rows).clip(0, len(found) - 1)
            covered += self.rarity[term] * (found[at] == rows)
        return covered / (sum(self.rarity.values()) or 1)

    def _add(self, db: Connection, shelf: Shelf, term: str, weight: float) -> None:
        ids = items.postings(db, term, shelf.scopes, MOST_POSTINGS)
        if len(ids) == MOST_POSTINGS:
            shelf.common_terms.add(term)
            return
        rows, counts = np.unique(shelf.rows_of(ids), return_counts=True)
        self.rarity[term] = weight * math.log(
            1 + (len(shelf) - len(rows) + 0.5) / (len(rows) + 0.5)
        )
        if len(rows):
            self.found[term] = rows
            damping = K1 * (1 - B + B * shelf.length.values[rows] / shelf.mean_length)
            self.scores[rows] += self.rarity[term] * counts * (K1 + 1) / (counts + damping)
