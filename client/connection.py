"""Requests to the daemon, which is started or replaced when it has to be."""

import re
import sys
from typing import Any

from . import protocol
from .errors import MemError
from .lifecycle import connect, start_daemon, stop_daemon
from .paths import Paths
from .protocol import Json
from .release import RELEASE

ANSWER_SECONDS = 120
# These take as long as the store is large.
UNHURRIED = {"sync", "forget", "wipe", "import", "merge", "link", "unlink"}
_UNDECODED = re.compile("[\udc80-\udcff]+")


def request(op: str, *, paths: Paths | None = None, start: bool = True, **fields: Any) -> Json:
    """Run an operation and return its reply, or raise MemError. Fields of None are left out."""
    given = {name: _decoded(value) for name, value in fields.items() if value is not None}
    reply = exchange({"op": op, **given}, paths or Paths.find(), start=start)
    if "error" in reply:
        raise MemError(reply["error"]["code"], reply["error"]["message"])
    if notice := reply.pop("notice", None):
        print(notice, file=sys.stderr)
    return reply


def exchange(message: Json, paths: Paths, *, start: bool = True) -> Json:
    """Send one request and return the reply as it is. With `start`, see to the daemon first."""
    frame = protocol.encode({"release": RELEASE, **message} if start else message)
    protocol.check_size(len(frame) - 4, protocol.LARGEST_REQUEST)
    timeout = None if str(message.get("op")) in UNHURRIED else ANSWER_SECONDS
    reply = _send(frame, paths, timeout)
    outdated = reply is not None and reply.get("error", {}).get("code") == "outdated"
    if start and (reply is None or outdated):
        if outdated:
            stop_daemon(paths)
        start_daemon(paths)
        reply = _send(frame, paths, timeout)
    if reply is None:
        raise MemError("not_running", "The daemon is not running. Run `claude-mem daemon start`.")
    return reply


def _decoded(value: Any) -> Any:
    """In an ASCII locale, Python leaves the other bytes of arguments and paths undecoded."""
    if isinstance(value, list | tuple):
        return [_decoded(one) for one in value]
    if not isinstance(value, str):
        return value
    return _UNDECODED.sub(
        lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), value
    )


def _send(frame: bytes, paths: Paths, timeout: float | None) -> Json | None:
    if (connection := connect(paths)) is None:
        return None
    with connection:
        connection.settimeout(timeout)
        try:
            connection.sendall(frame)
            body = protocol.read_frame(connection.recv, protocol.LARGEST_REPLY)
        except (OSError, MemError):
            body = None
    if body is None:
        raise MemError("no_answer", "The daemon did not answer. Try again; see `claude-mem logs`.")
    return protocol.decode_reply(body)
