"""The wire: msgpack maps, each after its length in four big-endian bytes."""

from collections.abc import Callable
from typing import Any

import msgpack

from .errors import MemError

VERSION = 1
LARGEST_REQUEST = 16 * 2**20
LARGEST_REPLY = 2**32 - 1
MOST_ENTRIES = 10_000  # in one list or map of a request

Json = dict[str, Any]


def encode(message: Json) -> bytes:
    try:
        body: bytes = msgpack.packb(message, unicode_errors="replace")
    except OverflowError:
        raise MemError("bad_request", "A number is too large. Give a smaller one.") from None
    return len(body).to_bytes(4, "big") + body


def read_frame(receive: Callable[[int], bytes], limit: int) -> bytes | None:
    """The next frame's body, or None if the peer closed between frames."""
    if not (first := receive(4)):
        return None
    size = int.from_bytes(first + _exactly(receive, 4 - len(first)), "big")
    check_size(size, limit)
    return _exactly(receive, size)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise MemError("too_large", f"A request may hold {limit // 2**20} MB at most. Send less.")


def decode_request(body: bytes) -> Json:
    containers = 0

    def count(container: object) -> object:
        nonlocal containers
        if (containers := containers + 1) > 100:  # a byte each, but far more once unpacked
            raise ValueError("too many lists and maps")
        return container

    try:
        request = msgpack.unpackb(
            body,
            unicode_errors="replace",
            max_array_len=MOST_ENTRIES,
            max_map_len=MOST_ENTRIES,
            list_hook=count,
            object_hook=count,
        )
    except (ValueError, TypeError, msgpack.UnpackException):
        request = None
    if not isinstance(request, dict):
        raise MemError(
            "bad_request",
            'A request is one msgpack map, such as {"op": "status"}, with at most 100 lists and '
            f"maps of at most {MOST_ENTRIES} entries.",
        )
    return request


def decode_reply(body: bytes) -> Json:
    reply: Json = msgpack.unpackb(body)
    return reply


def _exactly(receive: Callable[[int], bytes], size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (piece := receive(min(size - len(data), 2**20))):
            raise MemError("bad_request", "The connection closed in the middle of a frame.")
        data += piece
    return bytes(data)
