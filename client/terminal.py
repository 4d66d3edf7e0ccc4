"""What commands print: results to stdout, everything else to stderr, and all of it as text."""

import json
import sys
from typing import Any

import click

from .protocol import Json

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")


def say(text: str = "") -> None:
    click.echo(text.translate(_CONTROLS))


def note(text: str = "") -> None:
    click.echo(text.translate(_CONTROLS), err=True)


def say_json(value: Any) -> None:
    say(json.dumps(value, ensure_ascii=False))


def say_item(item: Json) -> None:
    """A hit or a memory: a line about it, then its text."""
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
    click.secho(f"#{item['id']}  {' · '.join(labels)}".translate(_CONTROLS), dim=True)
    say("\n".join(f"  {line}" for line in item["text"].splitlines() if line.strip()))


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
