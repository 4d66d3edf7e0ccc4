"""Finding hits for a query: the steps that searches and injections share."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ...client.config import Config
from ...tasks.models.serving import Embedder
from ..index.keywords import Keywords
from ..index.models import Models
from ..index.tables import Index, Table
from ..index.vectors import Mask
from ..store import listing
from ..store.database import Connection, Database
from ..store.items import Item, Scopes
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

    def admits(self, item: Item) -> bool:
        return (
            (self.archived or item.status != "archived")
            and self.type in (None, item.type)
            and set(self.tags) <= set(item.memory.tags if item.memory else ())
            and (self.session in (None, item.session_id) or item.scope.startswith("session:"))
            and (self.since or -math.inf) <= item.time <= (self.until or math.inf)
        )

    def mask(self, db: Connection, table: Table) -> Mask | None:
        """The same filters on a table's rows, so that the few which pass are not crowded out."""
        masks = []
        if self.type or self.tags:
            only = listing.Filter(self.scopes, type=self.type, tags=self.tags)
            masks.append(table.mask_of(listing.memory_ids(db, only)))
        if self.session is not None:
            masks.append((table.session.values == self.session) | (table.session.values < 0))
        if self.outside:
            session, start = self.outside
            own = np.flatnonzero(table.session.values == session)
            masks.append(np.ones(len(table), bool))
            masks[-1][own[table.time.values[own] >= start]] = False
        if self.since is not None:
            masks.append(table.time.values >= self.since)
        if self.until is not None:
            masks.append(table.time.values <= self.until)
        return np.logical_and.reduce(masks) if masks else None


class Searcher:
    def __init__(self, database: Database, index: Index, models: Models) -> None:
        self.database, self.index, self.models = database, index, models
        self._queries = 0
        self._query_ended = threading.Condition()

    def clear(self) -> None:
        self.index.clear()

    @contextmanager
    def querying(self) -> Iterator[Connection]:
        with self._query_ended:
            self._queries += 1
        try:
            with self.database.read() as db:
                yield db
        finally:
            with self._query_ended:
                self._queries -= 1
                self._query_ended.notify_all()

    def give_way(self) -> None:
        """Let running queries finish before the next piece of background work."""
        with self._query_ended:
            self._query_ended.wait_for(lambda: not self._queries, 0.1)


def find(
    index: Index,
    config: Config,
    db: Connection,
    query: Query,
    where: Where,
    count: int,
    embedder: Embedder | None,
    wanted: Callable[[Item], bool],
) -> tuple[list[Hit], ranking.Evidence]:
    """About `count` hits, best first."""
    # The model runs outside the interpreter's lock, so the words are looked up meanwhile.
    embedding = _embedding.submit(embedder.query, query.text) if embedder else None
    with index.open(db, where.scopes) as table:
        keywords, allowed = Keywords(db, table, query.terms), where.mask(db, table)
        comparable = embedder and embedder.identity == table.model
        vector = embedding.result() if embedding and comparable else None
        scored = ranking.score(db, table, query, keywords, vector, allowed, count)
        hits = best_hits(db, table, scored, count, wanted)
    now = time.time()
    return by_score(adjusted(hit, query, config, now) for hit in hits), scored.evidence
