"""The page's files, and the few operations that it may ask of the daemon."""

import json
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from .. import connection
from ..errors import MemError
from ..protocol import Json

LARGEST_BODY = 2**20

# Each operation that the page may use, with the fields that it may give.
OFFERED = {
    "status": (),
    "revision": (),
    "scopes": (),
    "list": ("scope", "all", "type", "tags", "status", "suggestions", "limit", "offset"),
    "search": ("query", "scope", "all", "type", "tags", "status", "k", "fast"),
    "review": ("inactive", "scope", "all", "limit", "offset"),
    "activity": ("scope", "all", "parts", "limit"),
    "sessions": ("scope", "all", "since", "until", "file", "branch", "limit"),
    "lessons": ("scope", "all"),
    "show": ("id", "around"),
    "conversation": ("id", "session", "offset", "limit", "query"),
    "edit": ("id", "text", "type", "tags", "importance", "expires", "scope"),
    "pin": ("id", "pinned"),
    "renew": ("id", "expires", "keep_expiry"),
    "archive": ("id", "undo"),
    "restore": ("id",),
    "dismiss": ("id", "undo"),
    "forget": ("ids", "dry_run"),
    "sync": (),
    "start": (),
}
# Looking around does not count as use, the page does not wait for the queue, and summaries do not
# bury what the user said.
ALWAYS: dict[str, Json] = {
    "search": {"dry_run": True, "explain": True},
    "sync": {"wait": 0},
    "list": {"statements_first": True},
}
HTTP_STATUS = {
    "bad_request": 400,
    "refused": 400,
    "not_found": 404,
    "unknown_op": 404,
    "too_large": 413,
    "not_running": 503,
    "no_answer": 503,
    "cannot_start": 503,
}


def routes_under(token: str) -> Starlette:
    routes = [
        Mount("/api", routes=[Route("/{op}", _operate, methods=["POST"])]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Starlette(
        routes=[Mount(f"/{token}", routes=routes)], exception_handlers={HTTPException: _misdirected}
    )


async def _operate(request: Request) -> JSONResponse:
    op = request.path_params["op"]
    try:
        if op not in OFFERED:
            raise MemError("unknown_op", f"The viewer offers only: {', '.join(OFFERED)}.")
        fields = await _read_fields(request)
        if not fields.keys() <= set(OFFERED[op]):
            known = ", ".join(OFFERED[op]) or "none"
            raise MemError("bad_request", f"The fields of {op} are: {known}.")
        return JSONResponse(await run_in_threadpool(_ask_daemon, op, fields))
    except MemError as error:
        return JSONResponse(error.as_reply(), HTTP_STATUS.get(error.code, 500))


async def _read_fields(request: Request) -> Json:
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > LARGEST_BODY:
            raise MemError("too_large", "A request to the viewer may hold 1 MB at most.")
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise MemError("bad_request", 'The body should be a JSON object, such as {"id": "42"}.')
    return fields


def _ask_daemon(op: str, fields: Json) -> Json:
    """Only `start` starts the daemon: an open page must not undo `claude-mem daemon stop`."""
    if op == "start":
        return connection.request("status")
    try:
        return connection.request(op, start=False, **fields, **ALWAYS.get(op, {}))
    except ValueError as error:  # JSON holds more than msgpack can
        raise MemError("bad_request", "A list is too deep.") from error


def _misdirected(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, HTTPException)
    advice = f"{error.detail}. The page's files take GET, and api/OPERATION takes POST."
    return JSONResponse(
        MemError("bad_request", advice).as_reply(), error.status_code, error.headers
    )
