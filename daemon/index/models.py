"""The models that the daemon holds, and when it lets go of them."""

import threading
import time
from pathlib import Path

from ...tasks.models.cache import ModelError, is_prepared
from ...tasks.models.classifier import BASE_MODEL, Classifier
from ...tasks.models.serving import Embedder, Reranker
from ...tasks.models.table import let_go_of_words

RERANKER_IDLE_SECONDS = 120


class Models:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.embedder: Embedder | None = None
        self.classifier: Classifier | None = None
        self.embedder_tried, self.classifier_tried = threading.Event(), threading.Event()
        self.wanted_reranker: str | None = None
        self._reranker: tuple[str, Reranker] | None = None
        self._reranker_used = 0.0
        self._reranker_lock = threading.Lock()

    def embedder_within(self, name: str, seconds: float) -> Embedder | None:
        """Wait for a model that is only being loaded, but never for a download."""
        if self.embedder is None and is_prepared(name, self.cache):
            self.embedder_tried.wait(seconds)
        return self.embedder

    def classifier_within(self, seconds: float) -> Classifier | None:
        is_next = self.classifier is None and self.embedder_tried.is_set()
        if is_next and is_prepared(BASE_MODEL, self.cache):
            self.classifier_tried.wait(seconds)
        return self.classifier

    def reranker(self, name: str) -> Reranker | None:
        """Fetched and loaded when first needed. None until its job has fetched it."""
        with self._reranker_lock:
            self.wanted_reranker, self._reranker_used = name, time.monotonic()
            if self._reranker is None or self._reranker[0] != name:
                if not is_prepared(name, self.cache):
                    return None
                try:
                    self._reranker = name, Reranker(name, self.cache)
                except ModelError:
                    return None
            return self._reranker[1]

    def rest(self) -> None:
        """The embedder and the classifier stay loaded, since every prompt needs both."""
        let_go_of_words()
        if self._reranker and time.monotonic() - self._reranker_used > RERANKER_IDLE_SECONDS:
            with self._reranker_lock:
                self._reranker = None
