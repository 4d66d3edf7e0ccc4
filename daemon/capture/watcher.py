"""Noticing changed transcripts. Events are only hints; comparing signatures is what counts."""

import contextlib
import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from ...client.paths import transcript_folders
from ...tasks.formats import is_transcript
from ...tasks.queue import describe
from ..store import files
from ..store.database import Database
from .loose_files import LooseFiles
from .settings import Settings
from .signatures import state_of
from .walking import Walk, walk

POLL_SECONDS = 2  # for active files: macOS reports no append while the writer keeps one open
SCAN_SECONDS = 60
ACTIVE_SECONDS = 6 * 3600
MOST_ACTIVE = 100
EVENTS = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.EventsLostEvent,
]

log = logging.getLogger(__name__)


class Watcher(events.FileSystemEventHandler):
    def __init__(
        self, database: Database, settings: Settings, on_change: Callable[[int], None]
    ) -> None:
        self.problem: str | None = None
        self._database, self._settings, self._on_change = database, settings, on_change
        self._observer = Observer()
        self._watches: dict[str, tuple[int, ObservedWatch | None]] = {}
        self._hints: set[str] = set()
        self._active: dict[str, float] = {}
        self._next_scan = 0.0
        self._lock = threading.RLock()
        self._wake, self._stopped = threading.Event(), False
        with database.read() as db:
            self._signatures = files.signatures(db)
            self._profile_folders = files.profile_folders(db)
        self._walk, self._loose = Walk(), LooseFiles(database)

    def folders(self) -> list[str]:
        wanted = [
            *map(str, transcript_folders()),
            *self._profile_folders,
            *self._settings.config.watch_folders,
        ]
        return list(dict.fromkeys(map(os.path.realpath, wanted)))

    def loose_files(self) -> list[str]:
        return sorted(filter(os.path.isfile, self._loose.paths()))

    def remember(self, folders: Iterable[str]) -> None:
        """Watch a profile's folders from now on, whichever profile starts the daemon."""
        with self._lock:
            wanted = list(dict.fromkeys([*self._profile_folders, *folders]))
            if wanted != self._profile_folders:
                with self._database.write(bookkeeping=True) as db:
                    files.set_profile_folders(db, wanted)
                self._profile_folders = wanted

    def refused_folders(self) -> dict[str, str]:
        """Those that the last scan could not list, with the system's reason."""
        return self._walk.refused

    def start(self) -> None:
        self._observer.start()
        self._look()
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def hint(self, path: str) -> None:
        self._hints.add(self._walk.as_walked(path))
        self._wake.set()

    def scan_soon(self) -> None:
        self._next_scan = 0.0
        self._wake.set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self.scan_soon()
        else:
            self.hint(os.fsdecode(event.dest_path or event.src_path).removesuffix("-wal"))

    def scan(self) -> None:
        with self._lock:
            self._next_scan = time.monotonic() + SCAN_SECONDS
            self.remember(map(str, transcript_folders()))
            walked = walk(self.folders())
            present, self._walk = walked.files, replace(walked, files=set())
            self._reconsider_ignored()
            self._check(sorted(present | self._signatures.keys()), files.BACKLOG)
            self.check_loose(afresh=True)

    def check_loose(self, rank: int = files.BACKLOG, afresh: bool = False) -> None:
        with self._lock:
            self._check(self._loose.paths(afresh=afresh), rank, any_name=True)

    def _run(self) -> None:
        while not self._stopped:
            if self._wake.wait(POLL_SECONDS):
                self._wake.clear()
                time.sleep(0.02)  # writes come in bursts
            self._look()

    def _look(self) -> None:
        try:
            with self._lock:
                self._settings.reload()
                if self._follow_folders() or time.monotonic() >= self._next_scan:
                    self.scan()
                hints = [self._hints.pop() for _ in range(len(self._hints))]
                self._check({*hints, *self._active}, files.LIVE)
                self.check_loose(files.LIVE)
            self.problem = None
        except Exception as error:  # such as a full disk; the next scan makes up for it
            if self.problem is None:
                log.error("watching failed: %s", describe(error))
            self.problem = f"Cannot note new transcripts; is the disk full? {describe(error)}"

    def _follow_folders(self) -> bool:
        """Watch folders that have appeared or been made anew. True if there were any."""
        inodes = {}
        for folder in [*self.folders(), *self._walk.links]:
            with contextlib.suppress(OSError):
                found = os.stat(folder)
                # A folder that is made again may get its old inode back, but not its old time.
                inodes[folder] = hash((found.st_ino, found.st_ctime_ns))
        for folder, (inode, watch) in list(self._watches.items()):
            if inodes.get(folder) != inode:
                del self._watches[folder]
                if watch:
                    self._observer.unschedule(watch)
        new = inodes.keys() - self._watches.keys()
        for folder in new:
            try:
                watch = self._observer.schedule(self, folder, recursive=True, event_filter=EVENTS)
            except OSError as error:
                log.warning("no events for %s (%s); it is still scanned", folder, error.strerror)
                watch = None
            self._watches[folder] = inodes[folder], watch
        return bool(new)

    def _check(self, paths: Iterable[str], rank: int, any_name: bool = False) -> None:
        changed, gone = [], []
        for path in paths:
            known = self._signatures.get(path)
            if known is None and not (any_name or is_transcript(Path(path))):
                continue
            if (state := state_of(path)) is None:
                gone += [path] if known else []
                continue
            signature, modified = state
            if modified > time.time() - ACTIVE_SECONDS:
                self._active[path] = modified
            if signature != known:
                changed.append(files.Sighting(path, signature, modified))
        if changed or gone:
            with self._database.write() as db:
                files.drop(db, gone)
                for sighting in changed:
                    self._on_change(files.note_changed(db, sighting, rank))
            self._signatures.update((path, signature) for path, signature, _ in changed)
            for path in gone:
                del self._signatures[path]
                self._active.pop(path, None)
        if len(self._active) > MOST_ACTIVE:
            self._active = dict(sorted(self._active.items(), key=lambda one: one[1])[-MOST_ACTIVE:])

    def _reconsider_ignored(self) -> None:
        ignore = self._settings.ignore()
        with self._database.read() as db:
            for path, ignored in files.ignored(db):
                if ignore.lets_in_again(ignored, path):
                    self._signatures[path] = "to be read again"
