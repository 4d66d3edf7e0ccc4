"""Typed access to JSON that others wrote. A value of the wrong type counts as absent."""

from datetime import UTC, datetime
from typing import Any

from ..admit import sanitize

Record = dict[str, Any]

MAX_NAME_CHARS = 4096
_LAST_TIME = datetime(9000, 1, 1, tzinfo=UTC).timestamp()


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def name(value: object) -> str:
    """An id, a path or an address, fit to be stored."""
    if not isinstance(value, str) or len(value) > MAX_NAME_CHARS:
        return ""
    return value if value.isprintable() else sanitize(value)


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def prose(content: object) -> str:
    """The text of a message's content: a string, a block or a list of blocks."""
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else [content]
    return "\n\n".join(filter(None, map(_block_text, blocks)))


def _block_text(block: object) -> str:
    if not isinstance(block, dict):
        return string(block)
    is_text = string(block.get("type", "text")).lower().endswith("text")
    return string(block.get("text")) if is_text and not block.get("thought") else ""


def strings(value: object) -> list[str]:
    """Every string in a value, at any depth, in order."""
    found, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            found.append(item)
        elif isinstance(item, dict | list):
            pending.extend(reversed(item.values() if isinstance(item, dict) else item))
    return found


def seconds(value: object) -> float | None:
    """An ISO 8601 time, or one in seconds or milliseconds, as seconds since the epoch."""
    if isinstance(value, str):
        try:
            time = datetime.fromisoformat(value)
        except ValueError:
            return None
        value = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, int | float) and _LAST_TIME < value < _LAST_TIME * 1000:
        value /= 1000
    return float(value) if isinstance(value, int | float) and 1 < value < _LAST_TIME else None
