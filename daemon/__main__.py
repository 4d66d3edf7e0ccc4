"""The daemon's process. It takes the lock before the slow imports, so that a crowd of
simultaneous starts costs little."""

import fcntl
import gc
import os
import sys
import time
from pathlib import Path

from ..client.errors import MemError, read_only
from ..client.lifecycle import ALREADY_RUNNING, stop_daemon
from ..client.paths import Paths, location_environment


def hold_lock(path: Path) -> bool:
    """Take a lock for the life of the process. The file is never deleted: that would race."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    for _ in range(5):  # a client that looks at the lock holds it for an instant
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.02)
            continue
        os.write(descriptor, b"%-10d" % os.getpid())
        return True
    os.close(descriptor)
    return False


def main(flags: list[str]) -> int:
    os.umask(0o077)
    os.environ.update(location_environment(), OPENBLAS_NUM_THREADS="1")
    os.chdir("/")
    paths = Paths.find()
    paths.create()
    kept = (paths.lock, paths.data / "store.lock", paths.data / "memory.db")
    if not all(os.access(one, os.W_OK) for one in (paths.data, *filter(Path.exists, kept))):
        raise read_only(paths.data)
    while not hold_lock(paths.lock):
        if "--take-over" not in flags:
            print("The daemon is already running. --take-over replaces it.", file=sys.stderr)
            return ALREADY_RUNNING
        stop_daemon(paths)
    if not hold_lock(paths.data / "store.lock"):
        raise MemError("in_use", f"A daemon with another HOME is using {paths.data}. Stop it.")

    gc.disable()  # imports make much that lasts, and no garbage
    from .server.process import serve

    gc.freeze()
    gc.enable()
    if serve(paths, foreground="--foreground" in flags) == "restart":
        os.execv(sys.executable, sys.orig_argv)
    return 0


if __name__ == "__main__":
    try:
        status = main(sys.argv[1:])
    except MemError as error:
        print(error.message, file=sys.stderr)
        status = 1
    sys.stderr.flush()
    os._exit(status)  # a model download in another thread must not keep us here
