"""An everyday `search` without click, whose import takes longer than the search.

Whatever is out of the ordinary is left to the command: other flags, no daemon, any error.
"""

import _socket
import os
import sys

from . import protocol
from .display import body_of, heading_of, printable
from .errors import MemError
from .protocol import Json
from .release import RELEASE
from .sockets import socket_path

ANSWER_SECONDS = 60


def search(arguments: list[str]) -> bool:
    """Whether it is done."""
    try:
        fields = _fields(arguments)
        as_json = fields.pop("json", False)
        is_usable = sys.stdout and sys.stdout.encoding == "utf-8"  # None if it is closed
        if not is_usable or "error" in (reply := _ask(fields)):
            return False
    except (MemError, OSError, ValueError, StopIteration):
        return False
    except KeyboardInterrupt:
        sys.exit("\nAborted!")
    if notice := reply.pop("notice", None):
        print(notice, file=sys.stderr)
    try:
        _show(reply, as_json)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python tries again as it exits
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"Error: {error}")
    return True


def _fields(arguments: list[str]) -> Json:
    fields: Json = {"cwd": "."}
    words: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        if argument in ("--fast", "--all", "--json"):
            fields[argument[2:]] = True
        elif argument == "--cwd":
            fields["cwd"] = next(rest)
        elif argument == "-k":
            fields["k"] = int(next(rest))
        elif argument == "--":
            words += rest
        elif argument.startswith("-"):
            raise ValueError("another flag")
        else:
            words.append(argument)
    query, cwd = " ".join(words), os.path.abspath(os.path.expanduser(fields["cwd"]))
    if not (words and (query + cwd).encode()):  # encoding fails on bytes that are not decoded
        raise ValueError("no query")
    return fields | {"query": query, "cwd": cwd}


def _ask(fields: Json) -> Json:
    path, connection = socket_path(), _socket.socket(_socket.AF_UNIX)
    try:
        if os.stat(path).st_uid != os.getuid():
            raise PermissionError("another user's socket")
        connection.settimeout(ANSWER_SECONDS)
        connection.connect(path)
        connection.sendall(protocol.encode({"op": "search", "release": RELEASE, **fields}))
        body = protocol.read_frame(connection.recv, protocol.LARGEST_REPLY)
    finally:
        connection.close()
    return protocol.decode_reply(body or b"")


def _show(reply: Json, as_json: bool) -> None:
    if as_json:
        import json

        return print(printable(json.dumps(reply, ensure_ascii=False)), flush=True)
    dim, plain = ("\x1b[2m", "\x1b[0m") if sys.stdout.isatty() else ("", "")
    shown = (f"{dim}{heading_of(hit)}{plain}\n{body_of(hit)}\n\n" for hit in reply["hits"])
    print("".join(shown), end="", flush=True)
    if reply["note"]:
        print(printable(reply["note"]), file=sys.stderr)
