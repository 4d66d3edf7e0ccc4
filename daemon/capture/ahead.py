"""While one transcript of a backlog is stored, a second process reads the next ones."""

import contextlib
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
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
        self._child: subprocess.Popen[bytes] | None = None  # the thread's own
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
        for unwanted in self._asked.keys() - following:
            self._asked.pop(unwanted).cancel()
        if self._is_running != bool(following):
            self._is_running = bool(following)
            self._thread.submit(self._start if following else self._stop)
        for one in following:
            if one not in self._asked:
                self._asked[one] = self._thread.submit(self._ask, one[1:])
        return future.result() if future and not future.exception() else None

    def _start(self) -> None:
        command, pipe = [sys.executable, "-P", "-X", "utf8", "-m", ahead.__name__], subprocess.PIPE
        self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._ask(None)  # nobody waits for a step until its imports are made

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(OSError), child:
                child.kill()

    def _ask(self, request: object) -> Answer:
        assert self._child and self._child.stdin and self._child.stdout
        self._child.stdin.write(pickle.dumps(request))
        self._child.stdin.flush()
        answer: Answer = pickle.load(self._child.stdout)
        return answer
