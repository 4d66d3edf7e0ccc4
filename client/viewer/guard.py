"""Who may reach the viewer: its own page, at its own address, with the token.

The token is the first part of every path, so the page's relative links carry it. A cookie would
not do, since browsers send one to every port of a host.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..errors import MemError

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",  # what is forgotten must not live on in the browser's cache
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if objection := self._objection(scope):
            advice = f"{objection} Open the address that `claude-mem ui` printed."
            app = JSONResponse(MemError("forbidden", advice).as_reply(), 403)
        await app(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if (host := headers.get("host")) not in self._hosts:
            return "The viewer does not answer to this host name."
        if headers.get("origin") not in (None, f"http://{host}"):
            return "The viewer does not answer other pages."
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        if not secrets.compare_digest(given, self._token):
            return "The token is missing, or belongs to an earlier run."
        return None
