"""Results of explicit searches, good until the next write."""

import threading
from collections.abc import Callable, Hashable

from .hits import Hit

KEPT = 64


class ResultCache:
    def __init__(self) -> None:
        self._results: dict[Hashable, list[Hit]] = {}
        self._version: Hashable = None
        self._lock = threading.Lock()

    def get(self, version: Hashable, key: Hashable, compute: Callable[[], list[Hit]]) -> list[Hit]:
        with self._lock:
            if version != self._version:
                self._results, self._version = {}, version
            results = self._results
        if (result := results.get(key)) is None:
            result = compute()
            with self._lock:
                results[key] = result
                if len(results) > KEPT:
                    del results[next(iter(results))]
        return result

    def clear(self) -> None:
        self._results = {}
