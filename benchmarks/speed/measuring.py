"""Timing whole processes, and reading what a daemon uses. The latter takes Linux's /proc."""

import json
import os
import shlex
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.harness import Home
from benchmarks.recall.sets import Question
from claude_mem.client.install import hook_command

BARE = [sys.executable, "-c", "pass"]


@dataclass
class Timings:
    """A command's times, and those of a bare Python that ran in turn with it."""

    own: list[float] = field(default_factory=list)
    bare: list[float] = field(default_factory=list)
    answered: int = 0

    def run(self, home: Home, command: list[str], stdin: str) -> bytes:
        for times, one in ((self.bare, BARE), (self.own, command)):
            start = time.perf_counter()
            done = subprocess.run(
                one, input=stdin.encode(), capture_output=True, env=home.env, check=True
            )
            times.append(time.perf_counter() - start)
        self.answered += bool(done.stdout)
        return done.stdout

    @property
    def median(self) -> float:
        return float(np.median(self.own))

    @property
    def tail(self) -> float:
        return float(np.percentile(self.own, 95))

    def __str__(self) -> str:
        bare = float(np.median(self.bare))
        return (
            f"{self.median / bare:.2f}x (p95 {self.tail / bare:.2f}x; {self.median * 1000:.1f} ms "
            f"against {bare * 1000:.1f}; {self.answered} of {len(self.own)} answered)"
        )


def row(name: str, result: object) -> None:
    print(f"{name:48} {result}", flush=True)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def wait_for(condition: Callable[[], object], every: float = 0.005) -> None:
    deadline = time.monotonic() + 1800
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(every)


def time_commands(home: Home, runs: Iterable[tuple[list[str], str]]) -> Timings:
    """Each run is a command and its stdin. It is answered if it prints anything."""
    timings = Timings()
    for command, stdin in runs:
        timings.run(home, command, stdin)
    return timings


def hook_run(home: Home, cwd: Path, **fields: object) -> tuple[list[str], str]:
    """The installed hook, in a conversation of its own, less the shell that every hook has."""
    command = shlex.split(hook_command("claude-code", home.paths).removesuffix(" || true"))
    event = {"hook_event_name": "UserPromptSubmit", "session_id": str(uuid.uuid4())}
    words = [word for word in command if "=" not in word]  # the variables come from `home.env`
    return words, json.dumps(event | {"cwd": str(cwd)} | fields)


def time_hooks(home: Home, questions: Iterable[Question], cwd: Path | None = None) -> Timings:
    runs = (hook_run(home, cwd or one.project, prompt=one.text) for one in questions)
    return time_commands(home, runs)


def megabytes(home: Home, figure: str = "VmRSS") -> int:
    lines = Path(f"/proc/{home.pid()}/status").read_text().splitlines()
    return next(int(line.split()[1]) // 1024 for line in lines if line.startswith(figure))


def cpu_seconds(home: Home) -> float:
    fields = Path(f"/proc/{home.pid()}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
