"""Download, export and load the models."""

import logging

from ...tasks.models.cache import ModelError, is_prepared, prepare
from ...tasks.models.serving import Embedder
from ...tasks.queue import Blocked
from ..server.state import State
from ..store import items

RETRY_SECONDS = 1800

log = logging.getLogger(__name__)


def embedder_due(state: State, limit: int) -> list[int]:
    loaded = state.models.embedder
    return [] if loaded and loaded.name == state.config.embedding_model else [0]


def load_embedder(state: State, _: int) -> None:
    state.models.embedder = None
    state.models.loading_ended.clear()
    name = state.config.embedding_model
    cached = is_prepared(name, state.models.cache)
    try:
        embedder = Embedder(name, state.models.cache)
        with state.database.write() as db:
            items.use_vector_model(db, embedder.identity)
            state.models.embedder = embedder
        log.info("loaded %s, agreement %.3f", embedder.name, embedder.manifest.agreement)
    except ModelError as error:
        advice = "Recall is by keywords alone. Check `embedding_model` and the network"
        raise Blocked(f"{error}. {advice}", 0 if cached else RETRY_SECONDS) from error
    finally:
        state.models.loading_ended.set()


def reranker_due(state: State, limit: int) -> list[int]:
    name = state.config.reranker_model
    return (
        [0] if name and state.models.embedder and not is_prepared(name, state.models.cache) else []
    )


def download_reranker(state: State, _: int) -> None:
    try:
        prepare("reranker", state.config.reranker_model, state.models.cache)
    except ModelError as error:
        advice = "Searches do without it. Check `reranker_model` and the network"
        raise Blocked(f"{error}. {advice}", RETRY_SECONDS) from error
