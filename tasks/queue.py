"""A SqliteHuey with one worker thread, fed from what the jobs say is due.

huey forgets a task that was running in a crash, so nothing here is lasting: the queue starts
empty, tasks carry an id alone, and the jobs are asked again whenever something has changed.
"""

import errno
import logging
import os
import sqlite3
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huey import SqliteHuey
from huey.consumer import Consumer, Worker

RETRIES = 2
TASKS_AT_ONCE = 32
NICENESS = 10  # not the most: a query may have to wait for a lock that a job holds
LOOK_AGAIN_SECONDS = 30  # some work falls due by the clock alone

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    due: Callable[[int], list[int]]  # up to that many ids, most urgent first
    run: Callable[[int], None]  # safe to repeat


class Blocked(Exception):
    """No task of this job can succeed for now, which is no fault of this one."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.reason, self.until = reason, time.monotonic() + seconds


class Failed(Exception):
    """A task failed for a reason that quotes no conversation, and so can be shown."""


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def describe(error: BaseException) -> str:
    """An error and where it arose. Its message is left out: it may quote a conversation."""
    if isinstance(error, Failed):
        return str(error)
    if isinstance(error, OSError):
        return f"{type(error).__name__}: {error.strerror} ({error.filename})"
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    trail = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{getattr(error, 'sqlite_errorname', type(error).__name__)} at {trail}"


class Queue:
    """Runs jobs, which are given from the highest priority to the lowest."""

    def __init__(
        self, file: Path, jobs: Sequence[Job], on_idle: Callable[[], None] = lambda: None
    ) -> None:
        self.failed: dict[tuple[str, int], str] = {}
        self.blocked: dict[str, Blocked] = {}
        self.last_progress = time.time()
        self._jobs, self._on_idle = jobs, on_idle
        self._queued = [0] * len(jobs)
        self._change = threading.Condition()
        self._woken, self._idle = True, False
        for leftover in file.parent.glob(f"{file.name}*"):
            leftover.unlink()
        self._huey = SqliteHuey(
            file.stem, filename=str(file), results=False, fsync=False, cache_mb=1
        )
        self._task = self._huey.task(name="job", retries=RETRIES, context=True)(self._run)
        self._consumer = _consumer(self._huey, plan=self._plan, rest=self._rest)

    def start(self) -> None:
        self._consumer.start()

    def stop(self, wait: bool) -> None:
        self._consumer.stop_flag.set()
        self.wake()
        if wait and self._consumer.scheduler.is_alive():
            self._consumer.stop(graceful=True)

    def wake(self) -> None:
        with self._change:
            self._woken, self._idle = True, False
            self._change.notify_all()

    def try_again(self) -> None:
        """Give what failed or was blocked another chance."""
        self.failed, self.blocked = {}, {}
        self.wake()

    def forgive(self, job: str, id: int) -> None:
        """The input of a task has changed, so an earlier failure says nothing of it."""
        self.failed.pop((job, id), None)

    def wait_until_idle(self, seconds: float) -> bool:
        with self._change:
            return self._change.wait_for(lambda: self._idle, seconds)

    def _plan(self) -> None:
        """Queue the most urgent job that has work, unless it is in the queue already."""
        self._woken = False
        for rank, job in enumerate(self._jobs):
            if self._queued[rank]:
                return
            if (block := self.blocked.get(job.name)) and block.until > time.monotonic():
                continue
            try:
                due = job.due(TASKS_AT_ONCE + len(self.failed))
                for id in [id for id in due if (job.name, id) not in self.failed][:TASKS_AT_ONCE]:
                    self._task(rank, id, priority=len(self._jobs) - rank)
                    self._queued[rank] += 1
            except Exception as error:
                self._block(job, _disk_full(error) or Blocked(describe(error), 20))
            if self._queued[rank]:
                return
            if block is self.blocked.get(job.name):
                self.blocked.pop(job.name, None)

    def _run(self, rank: int, id: int, task: Any) -> None:
        job = self._jobs[rank]
        try:
            if (block := self.blocked.get(job.name)) is None or block.until <= time.monotonic():
                job.run(id)
                self.last_progress = time.time()
                self.blocked.pop(job.name, None)
        except Blocked as reason:
            self._block(job, reason)
        except Exception as error:
            if full := _disk_full(error):
                self._block(job, full)
            elif task.retries:
                raise
            else:
                self.failed[job.name, id] = describe(error)
                log.error("%s %d failed: %s", job.name, id, describe(error))
        self._queued[rank] -= 1

    def _block(self, job: Job, block: Blocked) -> None:
        log.warning("%s is blocked: %s", job.name, block.reason)
        self.blocked[job.name] = block

    def _rest(self) -> None:
        self._queued = [0] * len(self._jobs)  # huey has nothing left, whatever we counted
        self._on_idle()
        with self._change:
            if not self._woken and not self._consumer.stop_flag.is_set():
                self._idle = True
                self._change.notify_all()
                self._change.wait_for(lambda: self._woken, LOOK_AGAIN_SECONDS)
                self._idle = False


def _disk_full(error: Exception) -> Blocked | None:
    reason = "the disk is full or cannot be written. Free some space; the work goes on by itself"
    return Blocked(reason, 20) if is_disk_full(error) else None


def _consumer(huey: SqliteHuey, plan: Callable[[], None], rest: Callable[[], None]) -> Any:
    class PlanningWorker(Worker):  # type: ignore[misc]
        def initialize(self) -> None:
            super().initialize()
            if sys.platform == "linux":  # elsewhere it would slow the whole process
                os.nice(NICENESS)

        def loop(self, now: object = None) -> None:
            plan()
            super().loop(now)

        def sleep(self) -> None:
            rest()  # instead of polling, which is either slow to start or never idle

    class ThreadConsumer(Consumer):  # type: ignore[misc]
        worker_class = PlanningWorker

        def _set_signal_handlers(self) -> None:
            """Signals are the daemon's."""

    return ThreadConsumer(huey, periodic=False, scheduler_interval=60, shutdown_timeout=3)
