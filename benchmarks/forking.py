"""A scratch home whose daemon starts sooner, for work that needs hundreds of them.

Most of a start goes on imports. One process makes them once, and forks each daemon, which then
runs the real entry point. A daemon that a command or a hook starts is not forked.
"""

import functools
import json
import os
import runpy
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.harness import Home
from claude_mem.client import lifecycle
from claude_mem.client.protocol import Json


class QuickHome(Home):
    def ask(self, op: str, **fields: Any) -> Json:
        if self.pid() is None:
            self._fork_daemon()
        return super().ask(op, **fields)

    def _fork_daemon(self) -> None:
        """If it cannot start, the usual start follows and gives the reason."""
        parent = _parent()
        assert parent.stdin and parent.stdout
        print(json.dumps(self.env), file=parent.stdin, flush=True)
        pid, deadline = int(parent.stdout.readline()), time.monotonic() + lifecycle.START_SECONDS
        while _is_alive(pid) and time.monotonic() < deadline:
            if connection := lifecycle.connect(self.paths):
                return connection.close()
            time.sleep(0.01)


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@functools.cache
def _parent() -> subprocess.Popen[str]:
    """It ends with its stdin, and so with us."""
    return subprocess.Popen(
        [sys.executable, "-X", "utf8", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[1],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # as the daemon sets before its imports
    )


def _fork_for_each_line() -> None:
    before = dict(os.environ)
    import_module("claude_mem.daemon.server.process")
    set_by_imports = dict(os.environ.items() - before.items())
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leaves no zombies
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            _become_daemon(json.loads(line) | set_by_imports)


def _become_daemon(environment: dict[str, str]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    os.environ.clear()
    os.environ.update(environment)
    sys.orig_argv = lifecycle.DAEMON_COMMAND  # what it restarts itself with
    runpy.run_module("claude_mem.daemon", run_name="__main__")


if __name__ == "__main__":
    _fork_for_each_line()
