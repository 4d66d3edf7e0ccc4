"""The running daemon: its parts, each given the others that it needs."""

import ctypes
import logging
import threading
import time
from collections.abc import Callable

from ...client.paths import Paths
from ...tasks.queue import Queue
from ..capture.admission import Admission
from ..capture.ahead import Ahead
from ..capture.settings import Settings
from ..capture.watcher import Watcher
from ..erasure.erase import Eraser
from ..index.models import Models
from ..index.tables import Index
from ..jobs.exchange import Exchanging
from ..jobs.llm import Llm
from ..memories.saving import Comparer
from ..recall.search import Searcher
from ..store import items, messages, statistics, versions
from ..store.backups import Backups
from ..store.deferred import Deferred
from ..store.requirements import require_sqlite
from ..store.tombstones import Tombstones
from ..sync.exchange import Exchange
from .schedule import VERSIONS, link_jobs, local_jobs, slow_jobs

EXCHANGE_SECONDS = 120  # a network share that is away may not answer at all

log = logging.getLogger(__name__)
# glibc keeps what a burst of work has freed until it is asked to give it back.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


class App:
    def __init__(self, paths: Paths, restart: Callable[[], None]) -> None:
        self._restart, self._starting = restart, threading.Lock()
        self.paths = paths
        require_sqlite()
        self.settings = Settings(paths.config)
        self.backups = Backups(paths.data)
        self.database = self.backups.open_database()
        self.deferred = Deferred(self.database)
        self.tombstones = Tombstones(paths.data / "forgotten.jsonl")
        self.models, self.index = Models(paths.models), Index()
        self.admission = Admission(self.settings, self.tombstones)
        self.ahead = Ahead()
        self.compare = Comparer(self.database, self.index, self.models)
        self.searcher = Searcher(self.database, self.index, self.models)
        self.llm = Llm(self.database, self.settings)
        self.eraser = Eraser(
            self.database, self.tombstones, self.backups, self.settings, self.searcher.clear
        )
        self.briefs_owed: set[str | None] = set()
        with self.database.write() as db:
            items.clear_removed(db)
            versions.mark_outdated(db, VERSIONS)
        self.eraser.finish()  # one that a crash cut short, or that a restored backup predates

        # Downloads and LLM calls wait on others, so they have a queue of their own.
        self.slow_queue = Queue(paths.data / "slow-queue.db", slow_jobs(self))
        self.queue = Queue(paths.data / "queue.db", local_jobs(self), on_idle=self._on_idle)
        # So has the linked folder, which must neither wait for those nor hold them up.
        self.exchange = Exchange(paths.data / "link.json", self.admission, self.eraser)
        self.exchanging = Exchanging(self.exchange)
        self.link_queue = Queue(paths.data / "link-queue.db", link_jobs(self))
        self.queues = (self.queue, self.slow_queue, self.link_queue)
        self.watcher = Watcher(
            self.database, self.settings, on_change=lambda id: self.queue.forgive("capture", id)
        )
        self.database.on_commit = self.queue.wake
        self.database.on_damage = self._on_damage
        self.settings.on_change = self._on_config_change

    def start(self) -> None:
        with self._starting:
            self.slow_queue.start()
            self.watcher.start()  # scans first, so that history is read in its own order
            self.queue.start()
            self.link_queue.start()

    def stop(self) -> None:
        self._starting.acquire()  # for good: a start that has not begun must not
        self.watcher.stop()
        self.slow_queue.stop(wait=False)
        self.link_queue.stop(wait=False)
        self.queue.stop(wait=True)
        self.deferred.settle()
        self.database.close()

    def wait_until_idle(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while all(queue.wait_until_idle(deadline - time.monotonic()) for queue in self.queues):
            if not self.queue.wait_until_idle(0):  # the other queues may have made work for it
                continue
            if self.link_queue.blocked or not self.exchange.has_news():
                return True
            self.exchange_soon()
        return False

    def exchange_soon(self) -> None:
        self.exchanging.ask()
        self.link_queue.try_again()

    def exchange_now(self) -> bool:
        """False if a folder is linked, and could not be reached."""
        if self.exchange.link is None:
            return True
        self.exchange_soon()
        return self.link_queue.wait_until_idle(EXCHANGE_SECONDS) and not self.link_queue.blocked

    def finish_capture(self) -> None:
        self.watcher.scan()
        while not self.queue.wait_until_idle(0.02):
            with self.database.read() as db:
                waiting = statistics.files_to_capture(db)
            failed = sum(job == "capture" for job, _ in self.queue.failed.copy())
            if waiting <= failed or "capture" in self.queue.blocked:
                return

    def finish_redacting(self) -> None:
        """After an upgrade, what is stored may hold secrets that the earlier release missed."""
        while not self.queue.wait_until_idle(0.02):
            with self.database.read() as db:
                if not messages.to_split(db, 1):
                    return

    def _on_idle(self) -> None:
        self.slow_queue.wake()
        self.link_queue.wake()
        self.ahead.look_at([])  # a file that cannot be read stays in line
        self.models.rest()
        if _trim:
            _trim(0)

    def _on_config_change(self) -> None:
        self.watcher.scan_soon()
        for queue in self.queues:
            queue.try_again()

    def _on_damage(self) -> None:
        log.error("the database is damaged; restarting to restore it")
        self.backups.suspect_damage()
        self._restart()
