"""A search that someone asked for, and will wait a moment for."""

import logging
from dataclasses import replace
from typing import Any as State

from ...tasks.admit import admit
from ...tasks.llm import expansion
from ...tasks.models.serving import Reranker
from ...tasks.queue import describe
from ..store.items import Item
from .hits import Hit, by_score, distinct, with_successors
from .query import Query, weigh_terms
from .search import Where, find

MODEL_WAIT_SECONDS = 30
RERANKED = 30
RERANKER_WEIGHT = 0.3
SUGGESTED_WORD_WEIGHT = 0.3

log = logging.getLogger(__name__)


def explicit_search(state: State, query: Query, where: Where, count: int, fast: bool) -> list[Hit]:
    config, ignore = state.settings.config, state.settings.ignore()
    embedder = state.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)
    reranker = (
        state.models.reranker(config.reranker_model) if config.reranker_model and not fast else None
    )

    def wanted(item: Item) -> bool:
        return where.admits(item) and not ignore.hides(item.cwd, item.session, item.path)

    def look() -> list[Hit]:
        asked = query if fast or config.llm_provider == "off" else _expanded(state, query)
        pool = max(RERANKED, count * 3 // 2) + 10
        with state.searcher.querying() as db:
            hits = distinct(
                find(state.index, config, db, asked, where, pool, embedder, wanted)[0], pool
            )
            if reranker:
                hits = _reranked(hits[:RERANKED], query, reranker) + hits[RERANKED:]
            return distinct(with_successors(db, hits, wanted), count)

    return look()


def _reranked(hits: list[Hit], query: Query, reranker: Reranker) -> list[Hit]:
    if len(hits) < 2:
        return hits
    scores = reranker(query.text, [hit.item.text for hit in hits])
    gains = (RERANKER_WEIGHT * (scores - scores.min())).tolist()
    return by_score(hit.plus("reranker", gain) for hit, gain in zip(hits, gains, strict=True))


def _expanded(state: State, query: Query) -> Query:
    if not admit(query.text, state.settings.config.forbidden_keywords):
        return query
    try:
        words = expansion.parse(state.llm.ask(expansion.question(query.text)))
    except Exception as error:  # the search stands without it
        log.warning("the LLM did not expand a query: %s", describe(error))
        return query
    return replace(query, terms=weigh_terms(words, SUGGESTED_WORD_WEIGHT) | query.terms)
