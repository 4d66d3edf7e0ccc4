"""What commands print: results to stdout, everything else to stderr, and all of it as text."""

import json
import sys
from typing import Any

import click

from .display import body_of, heading_of, printable
from .protocol import Json


def say(text: str = "") -> None:
    click.echo(printable(text))


def note(text: str = "") -> None:
    click.echo(printable(text), err=True)


def say_json(value: Any) -> None:
    say(json.dumps(value, ensure_ascii=False))


def say_item(item: Json) -> None:
    click.secho(heading_of(item), dim=True)
    click.echo(body_of(item))


def counted(number: int, noun: str) -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
