"""Finding hits for a query: the steps that searches and injections share."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ...tasks.models.serving import Embedder
from ..index.keywords import Keywords
from ..index.tables import Shelf
from ..index.vectors import Mask
from ..server.state import State
from ..store import entries
from ..store.database import Connection
from ..store.entries import Entry
from ..store.items import Scopes
from . import ranking
from .hits import Hit, adjusted, best_hits, by_score
from .query import Query

_embedding = ThreadPoolExecutor(4)


@dataclass(frozen=True)
class Where:
    scopes: Scopes
    session: int | None = None
    since: float | None = None
    until: float | None = None
    type: str | None = None
    tags: tuple[str, ...] = ()
    archived: bool = False
    outside: tuple[int, float] | None = None  # leaves out a session's turns from a time on

    def admits(self, entry: Entry) -> bool:
        return (
            (self.archived or entry.status != "archived")
            and self.type in (None, entry.type)
            and set(self.tags) <= set(entry.memory.tags if entry.memory else ())
            and (self.session in (None, entry.session_id) or entry.scope.startswith("session:"))
            and (self.since or -math.inf) <= entry.time <= (self.until or math.inf)
        )

    def mask(self, db: Connection, shelf: Shelf) -> Mask | None:
        """The same filters on a shelf's rows, so that the few which pass are not crowded out."""
        masks = []
        if self.type or self.tags:
            only = entries.Filter(self.scopes, type=self.type, tags=self.tags)
            masks.append(shelf.mask_of(entries.memory_ids(db, only)))
        if self.session is not None:
            masks.append((shelf.session.values == self.session) | (shelf.session.values < 0))
        if self.outside:
            session, start = self.outside
            own = np.flatnonzero(shelf.session.values == session)
            masks.append(np.ones(len(shelf), bool))
            masks[-1][own[shelf.time.values[own] >= start]] = False
        if self.since is not None:
            masks.append(shelf.time.values >= self.since)
        if self.until is not None:
            masks.append(shelf.time.values <= self.until)
        return np.logical_and.reduce(masks) if masks else None


def find(
    state: State,
    db: Connection,
    query: Query,
    where: Where,
    count: int,
    embedder: Embedder | None,
    wanted: Callable[[Entry], bool],
) -> tuple[list[Hit], ranking.Evidence]:
    """About `count` hits, best first."""
    # The model runs outside the interpreter's lock, so the words are looked up meanwhile.
    embedding = _embedding.submit(embedder.query, query.text) if embedder else None
    with state.shelves.open(db, where.scopes) as shelf:
        keywords, allowed = Keywords(db, shelf, query.terms), where.mask(db, shelf)
        comparable = embedder and embedder.identity == shelf.model
        vector = embedding.result() if embedding and comparable else None
        scored = ranking.score(db, shelf, query, keywords, vector, allowed, count)
        hits = best_hits(db, shelf, scored, count, wanted)
    now = time.time()
    return by_score(adjusted(hit, query, state.config, now) for hit in hits), scored.evidence
