"""The Unix socket: a thread for each connection, and any number of requests on it."""

import contextlib
import os
import socket
import struct
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer
from typing import Any

from ...client import protocol
from ...client.errors import MemError
from ...client.protocol import Json

MOST_CONNECTIONS = 128
SLOW_CLIENT_SECONDS = 30  # to take a reply

# What an operation wants undone should its client have left before the reply.
if_undelivered: ContextVar[Callable[[], None] | None] = ContextVar("if_undelivered", default=None)


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "darwin":
        credentials = connection.getsockopt(0, 1, 76)  # LOCAL_PEERCRED: version, uid, …
    else:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int(struct.unpack_from("2I", credentials)[1])


class Listener(ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, path: Path, answer: Callable[[Json], Json]) -> None:
        self._path, self._answer = path, answer
        self._connections: set[socket.socket] = set()
        self._waiting: dict[socket.socket, None] = {}  # for a request, the longest first
        path.unlink(missing_ok=True)  # we hold the lock, so it is stale
        super().__init__(str(path), BaseRequestHandler)
        path.chmod(0o600)

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self.socket.close()

    def verify_request(self, request: Any, client_address: Any) -> bool:
        if peer_uid(request) != os.getuid():
            return _refuse(request, MemError("forbidden", "This daemon serves another user."))
        if len(self._connections) >= MOST_CONNECTIONS:
            # Silent clients must not lock the others out, so the one silent longest goes.
            if (silent := next(iter(self._waiting.copy()), None)) is None:
                reason = f"{MOST_CONNECTIONS} requests are running. Try again."
                return _refuse(request, MemError("busy", reason))
            self._waiting.pop(silent, None)
            with contextlib.suppress(OSError):
                silent.shutdown(socket.SHUT_RDWR)
        self._connections.add(request)
        self._waiting[request] = None
        return True

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            while (body := protocol.read_frame(request.recv, protocol.LARGEST_REQUEST)) is not None:
                self._waiting.pop(request, None)
                self._reply(request, body)
                self._waiting[request] = None
        except MemError as error:  # the framing is lost, and the connection with it
            _refuse(request, error)
        except OSError:
            if undo := if_undelivered.get():
                undo()

    def close_request(self, request: Any) -> None:
        self._waiting.pop(request, None)
        self._connections.discard(request)
        request.close()

    def _reply(self, connection: socket.socket, body: bytes) -> None:
        try:
            reply = self._answer(protocol.decode_request(body))
        except MemError as error:
            reply = error.as_reply()
        connection.settimeout(SLOW_CLIENT_SECONDS)
        connection.sendall(protocol.encode(reply))
        connection.settimeout(None)
        if_undelivered.set(None)


def _refuse(connection: socket.socket, error: MemError) -> bool:
    with contextlib.suppress(OSError):
        connection.send(protocol.encode(error.as_reply()), socket.MSG_DONTWAIT)
    return False
