"""Running queries: what searches and injections share, and a search that someone asked for."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache

from ...client.config import Config
from ...tasks.models.serving import Embedder
from ...tasks.records import Vector
from ..capture.ignore import Ignore
from ..index.models import Models
from ..index.tables import Index, Table
from ..store.database import Connection, Database
from ..store.items import Item
from . import instructions
from .candidates import Candidates, Request, gather
from .filters import Where
from .hits import Hit, by_score, distinct, with_successors
from .query import Query
from .scorer import JUDGED, Scorer

GIVE_WAY_SECONDS = 0.1
MODEL_WAIT_SECONDS = 30
POOL = 30
RERANKED = 12
RERANKER_WEIGHT = 0.12
KEPT_RERANKINGS = 100

# The models run outside the interpreter's lock, so words are looked up meanwhile.
models_thread = ThreadPoolExecutor(4)


class Searcher:
    def __init__(self, database: Database, index: Index, models: Models) -> None:
        self.database, self.index, self.models = database, index, models
        self._queries = 0
        self._query_ended = threading.Condition()
        self._relevance = lru_cache(KEPT_RERANKINGS)(self._rerank)

    def search(
        self, query: Query, where: Where, count: int, fast: bool, config: Config, ignore: Ignore
    ) -> list[Hit]:
        embedder = self.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)
        scorer = Scorer.for_purpose("search", embedder.name if embedder else None)
        pool, now = max(POOL, count * 3 // 2) + 10, time.time()

        def wanted(item: Item) -> bool:
            return where.admits(item) and not ignore.hides(item.cwd, item.session, item.path)

        with self.querying() as db:
            found = self.candidates(db, Request(query, pool, scorer.ranking, wanted, {}), where)
            scored = (scorer.scored(hit, found.moment, config, now) for hit in found.hits)
            hits = distinct(by_score(scored), pool)
            if config.reranker_model and not fast:
                hits = self._reranked(hits[:RERANKED], query, config) + hits[RERANKED:]
            hits = distinct(with_successors(db, hits, wanted), max(JUDGED, count))
        return scorer.judged(hits, found.moment)[:count]

    def candidates(self, db: Connection, request: Request, where: Where) -> Candidates:
        vector = embedding(self.models.embedder, request.query.text)
        with self.index.open(db, where.scopes) as table:
            return gather(db, table, request, lambda: vector(table), where.mask(db, table))

    def clear(self) -> None:
        """Let go of every text that is held in memory."""
        self.index.clear()
        self._relevance.cache_clear()
        instructions.clear_cache()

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
            self._query_ended.wait_for(lambda: not self._queries, GIVE_WAY_SECONDS)

    def _reranked(self, hits: list[Hit], query: Query, config: Config) -> list[Hit]:
        if not (hits and self.models.reranker(config.reranker_model)):
            self.database.on_commit()  # wakes the job that fetches it
            return hits
        scores = self._relevance(
            config.reranker_model, query.text, *(hit.item.text for hit in hits)
        )
        return by_score(
            hit.plus("reranker", RERANKER_WEIGHT * (score - min(scores)))
            for hit, score in zip(hits, scores, strict=True)
        )

    def _rerank(self, model: str, query: str, *texts: str) -> list[float]:
        reranker = self.models.reranker(model)
        return reranker(query, texts) if reranker else [0.0] * len(texts)


def embedding(embedder: Embedder | None, text: str) -> Callable[[Table], Vector | None]:
    """Start to embed a text. The result gives its vector, if a table's are of the same model."""
    if embedder is None:
        return lambda _: None
    future = models_thread.submit(embedder.query, text)
    return lambda table: future.result() if embedder.identity == table.model else None
