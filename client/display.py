"""Replies as text that is safe for a terminal."""

from .protocol import Json

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def heading_of(item: Json) -> str:
    """A line about a hit or a memory."""
    labels = [item["time"][:10], item["type"], item["scope"]]
    if item["status"] != "active":
        successor = item["superseded_by"]
        labels.append(f"superseded by #{successor}" if successor else item["status"])
    if item.get("suggested"):
        labels.append("suggestion")
    if item.get("missing_file"):
        labels.append(f"{item['missing_file']} has gone")
    if item.get("weak"):
        labels.append("weak match")
    if item.get("pinned"):
        labels.append("pinned")
    if item.get("key"):
        labels.append(f"key {item['key']}")
    return printable(f"#{item['id']}  {' · '.join(labels)}")


def body_of(item: Json) -> str:
    return printable("\n".join(f"  {line}" for line in item["text"].splitlines() if line.strip()))
