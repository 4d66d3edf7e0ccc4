"""The two models, as the rest of the product calls them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ..records import Vector
from .cache import identity, load
from .exported import spare_cores


class Embedder:
    def __init__(self, name: str, cache: Path, threads: int | None = None) -> None:
        self.name, self.identity = name, identity(name)
        self._run, self.manifest = load("embedder", name, cache, threads or spare_cores())

    def __call__(self, texts: Sequence[str]) -> Vector:
        return np.array([self._unit(self.manifest.document_prefix + text) for text in texts])

    def query(self, text: str) -> Vector:
        return self._unit(self.manifest.query_prefix + text)

    def _unit(self, text: str) -> Vector:
        vector = self._run(text)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)


class Reranker:
    def __init__(self, name: str, cache: Path) -> None:
        self._run, manifest = load("reranker", name, cache, threads=1)
        # Someone is waiting for this one, so it may use the spare core too. A pair on each core
        # is quicker than all cores on each pair. The reference spreads its own work.
        self._cores = ThreadPoolExecutor(spare_cores() + 1 if manifest.passed else 1)

    def __call__(self, query: str, texts: Sequence[str]) -> list[float]:
        return list(self._cores.map(lambda text: float(self._run(query, text).item()), texts))
