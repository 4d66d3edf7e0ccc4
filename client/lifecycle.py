"""Reaching, starting and stopping the daemon's process."""

import contextlib
import fcntl
import os
import signal
import socket
import sys
import time

from .errors import MemError
from .paths import Paths, location_environment

# -P: a module in the user's working directory must not stand in for one of ours.
# -X utf8: transcripts name their folders in UTF-8, whatever the locale.
DAEMON_COMMAND = [sys.executable, "-P", "-X", "utf8", "-m", "claude_mem.daemon"]
ALREADY_RUNNING = 3  # the exit status of a daemon that found the lock taken
START_SECONDS = 120
STOP_SECONDS = 20


def connect(paths: Paths) -> socket.socket | None:
    """A connection to the daemon, or None if nothing of ours listens."""
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(5)
    for _ in range(100):
        try:
            if paths.socket.stat().st_uid == os.getuid():
                connection.connect(str(paths.socket))
                return connection
        except BlockingIOError:  # its backlog is full
            time.sleep(0.05)
            continue
        except OSError:
            pass
        break
    connection.close()
    return None


def running_pid(paths: Paths) -> int | None:
    """The process that holds the daemon's lock."""
    try:
        with paths.lock.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                while not (pid := lock.read()):  # it is written just after the lock is taken
                    time.sleep(0.01)
                return int(pid)
    except FileNotFoundError:
        pass
    return None


def start_daemon(paths: Paths) -> None:
    """Return once a daemon listens: ours, or one that another command was starting."""
    import subprocess  # everyday commands do without these
    import tempfile

    deadline = time.monotonic() + START_SECONDS
    child = None
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        while (connection := connect(paths)) is None:
            if child is not None and child.poll() not in (None, ALREADY_RUNNING):
                complaints.seek(0)
                last_line = complaints.read().strip().rpartition("\n")[2]
                raise MemError("cannot_start", last_line or "The daemon ended as it started.")
            if time.monotonic() > deadline:
                raise MemError("cannot_start", "The daemon is not ready. See `claude-mem logs`.")
            if (child is None or child.poll() is not None) and running_pid(paths) is None:
                child = subprocess.Popen(
                    DAEMON_COMMAND,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=complaints,
                    env=os.environ | location_environment(),
                    cwd="/",
                    start_new_session=True,
                )
            time.sleep(0.02)
    connection.close()


def stop_daemon(paths: Paths) -> bool:
    """Return once the daemon has gone; False if none was running."""
    if (pid := running_pid(paths)) is None:
        return False
    for how in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, how)
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline:
            if running_pid(paths) != pid:
                return True
            time.sleep(0.02)
    raise MemError("cannot_stop", f"The daemon (pid {pid}) does not stop.")
