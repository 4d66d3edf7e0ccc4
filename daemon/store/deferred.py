"""Bookkeeping that a query leaves behind, written after its reply has gone."""

import contextlib
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from .database import Connection, Database


class Deferred:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._writer = ThreadPoolExecutor(1)
        self._last: Future[None] | None = None

    def later(self, write: Callable[[Connection], None]) -> None:
        self._last = self._writer.submit(self._write, write)

    def then(self, action: Callable[[], None]) -> None:
        self._last = self._writer.submit(action)

    def settle(self, seconds: float = 0.3) -> None:
        """Wait for earlier writes, but not as long as a vacuum may hold them up."""
        if self._last and not self._last.done():
            wait([self._last], seconds)

    def _write(self, write: Callable[[Connection], None]) -> None:
        # On a full disk the query has still been answered, and `status` reports the cause.
        with contextlib.suppress(sqlite3.Error), self._database.write(bookkeeping=True) as db:
            write(db)
