"""What a statement has to be compared with."""

from collections.abc import Iterable

import numpy as np

from ...tasks.records import Vector
from ...tasks.text.terms import terms
from ..store import items
from ..store.database import Connection
from ..store.items import Memory, Source
from ..store.scopes import GLOBAL
from .keywords import Keywords
from .tables import Index
from .vectors import Cosines

BY_WORDS, BY_MEANING = 4, 8
MENTIONS = 20
LEAST_SHARED = 0.4  # of the words, by rarity
MOST_TERMS = 60


def similar_memories(
    index: Index, db: Connection, scope: int, text: str, vector: tuple[Vector, str] | None
) -> list[Memory]:
    """The scope's memories that are nearest by meaning or by words, the nearest first."""
    with index.open(db, _with_global(scope)) as table:
        allowed = (table.source.values == Source.MEMORY) & table.present.values
        rows = Keywords(db, table, _weights(terms(text))).best(BY_WORDS, allowed)
        if vector and vector[1] == table.model and len(table.vectors.whole):
            cosines = Cosines(db, table.vectors, vector[0])
            rows = np.union1d(rows, cosines.best(BY_MEANING, allowed))
            rows = rows[np.argsort(-cosines.of(rows))]
        ids = table.ids.values[rows].tolist()
    return [memory for memory in items.load_memories(db, ids) if memory.scope_id == scope]


def mentions(index: Index, db: Connection, scope: int, text: str) -> list[int]:
    """The passages and summaries that share most of a text's words."""
    with index.open(db, _with_global(scope)) as table:
        allowed = table.source.values != Source.MEMORY
        words = Keywords(db, table, _weights(terms(text)))
        rows = words.best(MENTIONS, allowed)
        rows = rows[words.coverage(rows)[0] >= LEAST_SHARED]
        return list(table.ids.values[rows].tolist())


def _with_global(scope: int) -> tuple[int, ...]:
    """The table that queries of this scope use too."""
    return tuple(sorted({GLOBAL, scope}))


def _weights(words: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys(list(dict.fromkeys(words))[:MOST_TERMS], 1.0)
