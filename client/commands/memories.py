"""remember, get, list and show."""

import sys
from typing import Any

import click

from ..connection import request
from ..terminal import counted, note, say, say_item, say_json
from . import options
from .work import say_conversation, since, until

STATUSES = click.Choice(["active", "superseded", "expired", "archived", "any"])


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--type", "type_", type=options.TYPES, help="Without it, the wording decides.")
@click.option("--tag", "tags", multiple=True, help="A tag; may be repeated.")
@click.option("--key", help="A name for `get`. A new value supersedes the old one.")
@click.option("--global", "everywhere", is_flag=True, help="It holds in every project.")
@options.expires
@options.scope
@options.cwd
@options.as_json
def remember(
    text: tuple[str, ...],
    type_: str | None,
    everywhere: bool,
    scope: str | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Store a memory. A TEXT of - reads it from stdin.

    \b
    Example:
      claude-mem remember "Never run migrations on Fridays" --type warning
      claude-mem remember 8080 --key api.port
    """
    said = sys.stdin.read() if text == ("-",) else " ".join(text)
    scope = "global" if everywhere else scope
    reply = request("remember", text=said, type=type_, scope=scope, **fields)
    if as_json:
        return say_json(reply)
    say_item(reply)
    if reply["merged"]:
        note("That was known already, and now counts for more.")
    for old in reply["replaces"]:
        note(f"It supersedes #{old['id']}: {old['text']}")


@click.command()
@click.argument("key")
@options.cwd
@options.scope
@options.as_json
def get(as_json: bool, **fields: Any) -> None:
    """Print the memory that has a key: this project's, else the global one.

    \b
    Example:
      claude-mem get api.port
    """
    reply = request("get", **fields)
    if as_json:
        return say_json(reply)
    say(reply["text"])


@click.command("list")
@options.cwd
@options.scope
@options.every_scope
@options.only_type
@options.only_tag
@click.option("--status", type=STATUSES, default="active", show_default=True)
@click.option("--suggestions", is_flag=True, help="Also those that extraction is unsure of.")
@since
@until
@click.option("--limit", default=50, show_default=True, help="The most to list; 0 for no limit.")
@options.as_json
def list_memories(every_scope: bool, type_: str | None, as_json: bool, **fields: Any) -> None:
    """List memories, newest first. Cures and summaries come after the rest, except in JSON.

    \b
    Example:
      claude-mem list --type decision --status any
    """
    reply = request("list", all=every_scope, type=type_, statements_first=not as_json, **fields)
    if as_json:
        return say_json(reply)
    for memory in reply["memories"]:
        say_item(memory)
    if reply["note"]:
        note(reply["note"])
    elif (rest := reply["total"] - len(reply["memories"])) > 0:
        note(f"And {counted(rest, 'other memory')}; --limit 0 lists them all.")


@click.command()
@click.argument("id")
@options.as_json
def show(id: str, as_json: bool) -> None:
    """Show a memory or passage, with its history and where it was said; or a conversation.

    \b
    Example:
      claude-mem show 42
    """
    reply = request("show", id=id)
    if as_json:
        return say_json(reply)
    if reply["kind"] == "session":
        return say_conversation(reply)
    say_item(reply)
    if reply["kind"] == "memory":
        say(f"\nImportance {reply['importance']:.2f}, confidence {reply['confidence']:.2f}")
        said, asked = counted(reply["times_said"], "time"), counted(reply["access_count"], "time")
        say(f"Said {said}, asked for {asked}")
        details = {"Tags": ", ".join(reply["tags"]), "Situation": reply["situation"]}
        for label, value in (details | {"Expires": reply["expires"]}).items():
            if value:
                say(f"{label}: {value}")
    if len(reply["history"]) > 1:
        say("\nHistory, oldest first:")
        for memory in reply["history"]:
            say_item(memory)
    if reply["conversation"]:
        say(f"\nIn conversation {reply['session']}:")
        for message in reply["conversation"]:
            mark = ">" if message["id"] == reply["message"] else " "
            words = " ".join(message["text"].split())
            say(f"{mark} {message['role']}: {words[:400]}{'…' * (len(words) > 400)}")
