"""While one transcript of a backlog is stored, a second process reads the next ones."""

import os
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import NamedTuple

from ...tasks import ahead
from ...tasks.records import Chunk

WORTH_A_PROCESS = 20  # files in line
FILES_AHEAD = 6

Answer = tuple[Chunk, ahead.Admitted] | None


class Step(NamedTuple):
    """All that a reading depends on. If any of it has changed since, it is done again."""

    signature: str
    path: str
    cursor: str | None
    forbidden: tuple[str, ...]


class Ahead:
    def __init__(self) -> None:
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None  # the thread's own
        self._thread = ThreadPoolExecutor(1)
        self._asked: dict[Step, Future[Answer]] = {}
        self._is_running = False

    def is_wanted(self, waiting: int) -> bool:
        return self._is_running or (waiting >= WORTH_A_PROCESS and (os.cpu_count() or 1) > 1)

    def take(self, step: Step, following: list[Step]) -> Answer:
        """The step's result, unless the caller had better work it out."""
        future = self._asked.pop(step, None)
        if future and future.cancel():
            future = None
        self.look_at(following)
        return future.result() if future and not future.exception() else None

    def look_at(self, following: list[Step]) -> None:
        """With nothing to look at, the process ends."""
        for unwanted in self._asked.keys() - following:
            self._asked.pop(unwanted).cancel()
        if self._is_running != bool(following):
            self._is_running = bool(following)
            self._thread.submit(self._start if following else self._stop)
        for one in following:
            if one not in self._asked:
                self._asked[one] = self._thread.submit(self._ask, one[1:])

    def _start(self) -> None:
        ours, its = Pipe()  # not stdout, to which any library may write
        command = [sys.executable, "-P", "-X", "utf8", "-m", ahead.__name__]
        with its:
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command, stdin=its.fileno(), stdout=quiet, stderr=quiet)
        self._child = process, ours
        self._ask(None)  # nobody waits for a step until its imports are made

    def _stop(self) -> None:
        if self._child:
            process, connection = self._child
            with process, connection:
                process.kill()
            self._child = None

    def _ask(self, request: object) -> Answer:
        assert self._child
        _, connection = self._child
        connection.send(request)
        answer: Answer = connection.recv()
        return answer
