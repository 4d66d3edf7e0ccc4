"""A search that someone asked for, and will wait a moment for."""

import logging
import time
from dataclasses import replace

from ...tasks.admit import admit
from ...tasks.llm import expansion
from ...tasks.models.serving import Reranker
from ...tasks.queue import describe
from ..jobs import llm
from ..server.state import State
from ..store.entries import Entry
from .hits import Hit, by_score, distinct, with_successors
from .query import Query, weigh_terms
from .search import Where, find

MODEL_WAIT_SECONDS = 30
RERANKED = 30
RERANKER_WEIGHT = 0.3
SUGGESTED_WORD_WEIGHT = 0.3

log = logging.getLogger(__name__)


def explicit_search(state: State, query: Query, where: Where, count: int, fast: bool) -> list[Hit]:
    config, ignore = state.config, state.ignore()
    embedder = state.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)
    reranker = (
        state.models.reranker(config.reranker_model) if config.reranker_model and not fast else None
    )

    def wanted(entry: Entry) -> bool:
        return where.admits(entry) and not ignore.hides(entry.cwd, entry.session, entry.path)

    def look() -> list[Hit]:
        asked = query if fast or config.llm_provider == "off" else _expanded(state, query)
        pool = max(RERANKED, count * 3 // 2) + 10
        with state.querying(), state.database.read() as db:
            hits = distinct(find(state, db, asked, where, pool, embedder, wanted)[0], pool)
            if reranker:
                hits = _reranked(hits[:RERANKED], query, reranker) + hits[RERANKED:]
            return distinct(with_successors(db, hits, wanted), count)

    minute = time.time() // 60  # scores and ignore files change without a write
    version = state.database.generation, id(config), embedder is None, minute
    hits = state.results.get(version, (query.text, where, count, fast, reranker is None), look)
    return hits if all(wanted(hit.entry) for hit in hits) else look()


def _reranked(hits: list[Hit], query: Query, reranker: Reranker) -> list[Hit]:
    if len(hits) < 2:
        return hits
    scores = reranker(query.text, [hit.entry.text for hit in hits])
    gains = (RERANKER_WEIGHT * (scores - scores.min())).tolist()
    return by_score(hit.plus("reranker", gain) for hit, gain in zip(hits, gains, strict=True))


def _expanded(state: State, query: Query) -> Query:
    if not admit(query.text, state.config.forbidden_keywords):
        return query
    try:
        words = expansion.parse(llm.ask(state, expansion.question(query.text)))
    except Exception as error:  # the search stands without it
        log.warning("the LLM did not expand a query: %s", describe(error))
        return query
    return replace(query, terms=weigh_terms(words, SUGGESTED_WORD_WEIGHT) | query.terms)
