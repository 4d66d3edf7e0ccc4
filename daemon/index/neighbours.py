"""What a statement has to be compared with."""

from collections.abc import Iterable

import numpy as np

from ...tasks.records import Vector
from ...tasks.text.terms import terms
from ..server.state import State
from ..store import entries
from ..store.database import Connection
from ..store.entries import Entry
from ..store.items import Source
from ..store.scopes import GLOBAL
from .keywords import Keywords
from .vectors import Cosines

NEAREST = 30
MENTIONS = 100
MOST_TERMS = 60


def similar_memories(
    state: State, db: Connection, scope: int, text: str, vector: tuple[Vector, str] | None
) -> dict[int, tuple[Entry, float]]:
    """The scope's memories that are nearest by meaning or by words, with their cosines."""
    with state.shelves.open(db, _with_global(scope)) as shelf:
        allowed = (shelf.source.values == Source.MEMORY) & shelf.present.values
        rows = Keywords(db, shelf, _weights(terms(text))).best(NEAREST, allowed)
        similarity = np.zeros(len(rows), np.float32)
        if vector and vector[1] == shelf.model and len(shelf.vectors.whole):
            cosines = Cosines(db, shelf.vectors, vector[0])
            rows = np.union1d(rows, cosines.best(NEAREST, allowed))
            similarity = cosines.of(rows)
        by_id = dict(zip(shelf.ids.values[rows].tolist(), similarity.tolist(), strict=True))
    found = entries.load(db, sorted(by_id))
    return {entry.id: (entry, by_id[entry.id]) for entry in found if entry.scope_id == scope}


def mentions(state: State, db: Connection, scope: int, text: str) -> list[int]:
    """The passages and summaries that share most of a text's words."""
    with state.shelves.open(db, _with_global(scope)) as shelf:
        allowed = shelf.source.values != Source.MEMORY
        rows = Keywords(db, shelf, _weights(terms(text))).best(MENTIONS, allowed)
        return list(shelf.ids.values[rows].tolist())


def _with_global(scope: int) -> tuple[int, ...]:
    """The shelf that queries of this scope use too."""
    return tuple(sorted({GLOBAL, scope}))


def _weights(words: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(list(dict.fromkeys(words))[:MOST_TERMS], 1.0)
