"""The Unix socket: a thread for each connection, and any number of requests on it."""

import contextlib
import os
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from ...client import protocol
from ...client.errors import MemError
from ...client.protocol import Json

MOST_CONNECTIONS = 128
SLOW_CLIENT_SECONDS = 30  # to take a reply


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "darwin":
        credentials = connection.getsockopt(0, 1, 76)  # LOCAL_PEERCRED: version, uid, …
    else:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int(struct.unpack_from("2I", credentials)[1])


class Server:
    def __init__(self, path: Path, answer: Callable[[Json], Json]) -> None:
        self._path, self._answer = path, answer
        self._connections: set[socket.socket] = set()
        self._waiting: dict[socket.socket, None] = {}  # for a request, the longest first
        path.unlink(missing_ok=True)  # we hold the lock, so it is stale
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        path.chmod(0o600)
        self._listener.listen(1024)

    def serve(self) -> None:
        while self._listener.fileno() >= 0:
            try:
                connection, _ = self._listener.accept()
            except OSError:  # closed, or out of descriptors for now
                time.sleep(0.05)
                continue
            try:
                self._admit(connection)
            except MemError as error:
                self._hang_up(connection, error)
            except (OSError, RuntimeError):  # the peer left, or no thread can be had
                self._hang_up(connection)

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self._listener.close()

    def _admit(self, connection: socket.socket) -> None:
        if peer_uid(connection) != os.getuid():
            raise MemError("forbidden", "This daemon serves another user.")
        if len(self._connections) >= MOST_CONNECTIONS:
            # Silent clients must not lock the others out, so the one silent longest goes.
            if (silent := next(iter(self._waiting.copy()), None)) is None:
                raise MemError("busy", f"{MOST_CONNECTIONS} requests are running. Try again.")
            self._waiting.pop(silent, None)
            with contextlib.suppress(OSError):
                silent.shutdown(socket.SHUT_RDWR)
        self._connections.add(connection)
        self._waiting[connection] = None
        threading.Thread(target=self._converse, args=[connection], daemon=True).start()

    def _converse(self, connection: socket.socket) -> None:
        last_word = None
        try:
            while (
                body := protocol.read_frame(connection.recv, protocol.LARGEST_REQUEST)
            ) is not None:
                self._waiting.pop(connection, None)
                try:
                    reply = self._answer(protocol.decode_request(body))
                except MemError as error:
                    reply = error.as_reply()
                connection.settimeout(SLOW_CLIENT_SECONDS)
                connection.sendall(protocol.encode(reply))
                connection.settimeout(None)
                self._waiting[connection] = None
        except MemError as error:  # the framing is lost, and the connection with it
            last_word = error
        except OSError:
            pass
        finally:
            self._hang_up(connection, last_word)

    def _hang_up(self, connection: socket.socket, error: MemError | None = None) -> None:
        self._waiting.pop(connection, None)
        self._connections.discard(connection)
        with connection, contextlib.suppress(OSError):
            if error:
                connection.send(protocol.encode(error.as_reply()), socket.MSG_DONTWAIT)
