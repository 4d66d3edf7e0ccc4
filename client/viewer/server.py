"""Listening on the loopback address, for as long as the command runs."""

import os
import secrets
import socket

import uvicorn

from ..errors import MemError
from .guard import Guard
from .routes import routes_under

LOOPBACK = "127.0.0.1"


class Viewer:
    """Accepts connections from the moment that it is made; `serve` answers them."""

    def __init__(self, port: int) -> None:
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            advice = f"Cannot listen on port {port}: {reason}. Leave out --port to take a free one."
            raise MemError("cannot_listen", advice) from error
        token, port = secrets.token_urlsafe(24), self._listener.getsockname()[1]
        self._app = Guard(routes_under(token), token, port)
        self.address = f"http://{LOOPBACK}:{port}/{token}/"

    def serve(self) -> None:
        config = uvicorn.Config(
            self._app,
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # every path holds the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        uvicorn.Server(config).run([self._listener])
