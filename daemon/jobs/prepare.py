"""Download, export and load the models."""

import logging
from dataclasses import dataclass

from ...tasks.models.cache import ModelError, downloaded_bytes, is_prepared, prepare
from ...tasks.models.classifier import BASE_MODEL, Classifier
from ...tasks.models.serving import Embedder
from ...tasks.queue import Blocked
from ..capture.settings import Settings
from ..index.models import Models
from ..store import embeddings
from ..store.database import Database

RETRY_SECONDS = 1800

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepare:
    database: Database
    settings: Settings
    models: Models

    def embedder_due(self, limit: int) -> list[int]:
        loaded = self.models.embedder
        return [] if loaded and loaded.name == self.settings.config.embedding_model else [0]

    def load_embedder(self, _: int) -> None:
        models, name = self.models, self.settings.config.embedding_model
        models.embedder = None
        models.embedder_tried.clear()
        cached = is_prepared(name, models.cache)
        try:
            embedder = Embedder(name, models.cache)
            with self.database.write() as db:
                embeddings.use_vector_model(db, embedder.identity)
                models.embedder = embedder
            log.info("loaded %s, agreement %.3f", embedder.name, embedder.manifest.agreement)
        except ModelError as error:
            advice = "Recall is by keywords alone. Check `embedding_model` and the network"
            raise Blocked(f"{error}. {advice}", 0 if cached else RETRY_SECONDS) from error
        finally:
            models.embedder_tried.set()

    def classifier_due(self, limit: int) -> list[int]:
        return [0] if self.models.embedder_tried.is_set() and not self.models.classifier else []

    def load_classifier(self, _: int) -> None:
        try:
            self.models.classifier = Classifier(self.models.cache)
            self.database.on_commit()  # wakes the jobs that waited for it
        except ModelError as error:
            advice = "No memories are extracted until it loads. Check the network"
            raise Blocked(f"{error}. {advice}", RETRY_SECONDS) from error
        finally:
            self.models.classifier_tried.set()

    def downloads(self) -> dict[str, int]:
        """The jobs that are fetching their model, with the bytes that have come."""
        config = self.settings.config
        names = {
            "embedder": config.embedding_model,
            "classifier": BASE_MODEL,
            "reranker": config.reranker_model,
        }
        sizes = {job: downloaded_bytes(name, self.models.cache) for job, name in names.items()}
        return {job: size for job, size in sizes.items() if size}

    def reranker_due(self, limit: int) -> list[int]:
        name = self.settings.config.reranker_model
        is_missing = name == self.models.wanted_reranker and not is_prepared(
            name, self.models.cache
        )
        return [0] if is_missing and self.models.embedder else []

    def download_reranker(self, _: int) -> None:
        try:
            prepare("reranker", self.settings.config.reranker_model, self.models.cache)
        except ModelError as error:
            advice = "Searches do without it. Check `reranker_model` and the network"
            raise Blocked(f"{error}. {advice}", RETRY_SECONDS) from error
