"""From start to stop: logging, signals and the service manager."""

import contextlib
import logging
import os
import signal
import socket
import sqlite3
import sys
import threading
from logging.handlers import RotatingFileHandler

from ...client import release
from ...client.errors import MemError
from ...client.paths import Paths
from ..capture.signatures import signature_of
from .app import App
from .listener import Listener
from .operations import answer

LOG_BYTES, OLD_LOGS = 1_000_000, 3
LOOK_AROUND_SECONDS = 10
RESTART = b"\0"  # no signal has this number

log = logging.getLogger(__name__)


def serve(paths: Paths, foreground: bool) -> str:
    """Run until told to "stop", or to "restart"."""
    _set_up_logging(paths, foreground)
    # A query that needs the interpreter gets it from a job this soon, and not after 5 ms.
    sys.setswitchinterval(0.0005)
    # A signal that comes just as a wait begins does not interrupt it, but its byte here ends it.
    orders, bell = socket.socketpair()
    orders.settimeout(LOOK_AROUND_SECONDS)
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.fileno())
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    try:
        app = App(paths, restart=lambda: bell.sendall(RESTART))
        listener = Listener(paths.socket, lambda request: answer(app, request))
    except MemError as error:
        log.error("cannot start: %s", error.message)
        raise
    except (OSError, sqlite3.Error) as error:
        log.error("cannot start: %s", error)
        advice = f"Check the free space and the permissions of {paths.data}."
        raise MemError("storage", f"The daemon cannot start: {error}. {advice}") from error
    threading.Thread(target=listener.serve_forever, args=[None], daemon=True).start()
    threading.Thread(target=app.start, daemon=True).start()
    _tell_systemd("READY=1")
    log.info("release %s is ready, pid %d", release.RELEASE, os.getpid())
    order = _next_order(orders, paths)
    listener.close()
    app.stop()
    log.info("stopped" if order == "stop" else "restarting")
    return order


def _next_order(orders: socket.socket, paths: Paths) -> str:
    """Nobody looks after us, so we also notice an upgrade, or that our files were removed."""
    installed = seen = signature_of(release.__file__)
    while True:
        with contextlib.suppress(TimeoutError):
            return "restart" if orders.recv(1) == RESTART else "stop"
        if not paths.socket.exists():
            return "restart" if paths.data.exists() else "stop"
        before, seen = seen, signature_of(release.__file__)
        if seen and seen == before != installed:  # twice the same, so the installer has finished
            return "restart"


def _set_up_logging(paths: Paths, foreground: bool) -> None:
    handlers: list[logging.Handler] = [
        RotatingFileHandler(paths.log, maxBytes=LOG_BYTES, backupCount=OLD_LOGS, encoding="utf-8")
    ]
    if foreground:
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.addFilter(logging.Filter("claude_mem"))  # libraries may quote what they were given
    logging.raiseExceptions = False
    logging.basicConfig(
        level=logging.INFO, handlers=handlers, format="%(asctime)s %(levelname)s %(message)s"
    )


def _tell_systemd(news: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as out, contextlib.suppress(OSError):
            out.sendto(news.encode(), "\0" + address[1:] if address[0] == "@" else address)
