"""injections and dismiss."""

from datetime import datetime

import click

from ..connection import request
from ..protocol import Json
from ..terminal import counted, note, say, say_item, say_json
from . import options


@click.command()
@options.cwd
@options.every_scope
@click.option("--limit", default=10, show_default=True, help="The most to list.")
@options.as_json
def injections(cwd: str, every_scope: bool, limit: int, as_json: bool) -> None:
    """List what your assistants were given, and why, newest first.

    \b
    Example:
      claude-mem injections --limit 3
    """
    reply = request("activity", cwd=cwd, all=every_scope, parts=["injections"], limit=limit)
    if as_json:
        return say_json(reply)
    if not reply["injections"]:
        note("Nothing was injected here yet. `claude-mem connect` lets your assistant recall.")
    for injection in reply["injections"]:
        time = datetime.fromisoformat(injection["time"]).astimezone()
        prompt = " ".join((injection["prompt"] or "(not stored)").split())
        say(f"{time:%Y-%m-%d %H:%M}  {injection['occasion']}: {prompt}")
        for item in injection["items"]:
            say_item(item | {"text": item["given"] or item["text"]})
            if item["why"]:
                say(f"  Why: {', '.join(item['why'])}{_chance(item['reasons'])}")
        say()


def _chance(reasons: Json | None) -> str:
    return f" ({reasons['probability']:.0%} likely to help)" if reasons else ""


@click.command()
@click.argument("id")
@click.option("--undo", is_flag=True, help="Take it back.")
@options.as_json
def dismiss(id: str, undo: bool, as_json: bool) -> None:
    """Say that an injected memory was not useful, so that it is given less readily.

    \b
    Example:
      claude-mem dismiss 42
    """
    reply = request("dismiss", id=id, undo=undo)
    if as_json:
        return say_json(reply)
    say_item(reply)
    note(f"Marked as not useful {counted(reply['dismissals'], 'time')}.")
