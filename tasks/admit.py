"""The one gate that every text passes before it is stored, whichever way it came in."""

import re
import unicodedata
from collections.abc import Sequence

from .redact import redact

MAX_MESSAGE_CHARS = 100_000  # a long plan has about 20,000

_ESCAPE_SEQUENCE = re.compile(
    r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[ -/]*+[0-~])"
)
# Controls other than tab and newline, invisible marks that reorder or split words, surrogates.
_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
# An attribute needs its "=", because "<private key>" is a placeholder and not a tag.
_PRIVATE_TAG = re.compile(r"<(/?)private(?:\s[\w\s-]{1,40}=[^<>]{0,200}|\s{0,8})>", re.IGNORECASE)


def admit(text: str, forbidden: Sequence[str] = ()) -> str | None:
    """What may be stored of a text, or None if nothing may. Admitting twice changes nothing."""
    text = without_private(sanitize(text)).strip()
    if not text or _mentions(text, forbidden):
        return None
    # Redaction comes before the cut, which could leave a secret too short to be recognised.
    text = redact(text)
    room = MAX_MESSAGE_CHARS
    while len(text) > MAX_MESSAGE_CHARS:
        text = redact(text[:room].rstrip())  # the cut may itself leave what looks like a secret
        room -= 100
    return text


def sanitize(text: str) -> str:
    """Text that is safe for SQLite, msgpack and a terminal, with plain newlines."""
    if not _UNPRINTABLE.search(text):
        return text
    text = _ESCAPE_SEQUENCE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _UNPRINTABLE.sub("", text)


def without_private(text: str) -> str:
    """Removes <private> spans. They nest, and one that is not closed runs to the end."""
    kept, start, depth = [], 0, 0
    for tag in _PRIVATE_TAG.finditer(text):
        if not tag[1]:
            if depth == 0:
                kept.append(text[start : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
            start = tag.end()
    if not kept:
        return text
    if depth == 0:
        kept.append(text[start:])
    text = "".join(kept)
    # The pieces around a span can join into a new opening tag.
    end = next((tag.start() for tag in _PRIVATE_TAG.finditer(text) if not tag[1]), None)
    return text[:end]


def _mentions(text: str, keywords: Sequence[str]) -> bool:
    folded = _fold(text) if keywords else ""
    return any(keyword in folded for keyword in map(_fold, keywords) if keyword)


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
