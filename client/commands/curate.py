"""edit, pin, archive, restore, renew and review."""

from typing import Any

import click

from ..connection import request
from ..protocol import Json
from ..terminal import at_terminal, note, say_item, say_json
from . import options
from .erase import erase


def _change(op: str, as_json: bool, **fields: Any) -> None:
    reply = request(op, **fields)
    (say_json if as_json else say_item)(reply)
    if reply.get("note"):
        note(reply["note"])


@click.command()
@click.argument("id")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--text", help="The new text, as a flag.")
@click.option("--type", "type_", type=options.TYPES)
@click.option("--tag", "tags", multiple=True, help="Replaces the tags; may be repeated.")
@click.option("--importance", type=float, help="From 0 to 1.")
@click.option("--global", "everywhere", is_flag=True, help="Move it to every project.")
@click.option("--project", "here", is_flag=True, help="Move it to this project, or that of --cwd.")
@options.cwd
@options.expires
@options.as_json
def edit(
    id: str,
    words: tuple[str, ...],
    text: str | None,
    type_: str | None,
    tags: tuple[str, ...],
    everywhere: bool,
    here: bool,
    cwd: str,
    as_json: bool,
    **fields: Any,
) -> None:
    """Change or move a memory. With nothing to change given, open it in $EDITOR.

    \b
    Example:
      claude-mem edit 42 "Exports are streamed in pages of 500 rows"
      claude-mem edit 42 --global
    """
    if everywhere and here:
        raise click.UsageError("Give --global or --project, not both.")
    fields["scope"] = "global" if everywhere else "project" if here else None
    fields |= {"text": " ".join(words) if words else text, "type": type_, "tags": tags or None}
    if all(value is None for value in fields.values()):
        current = request("show", id=id)["text"]
        fields["text"] = click.edit(current)
        if fields["text"] is None:
            return note("Nothing was changed.")
    _change("edit", as_json, id=id, cwd=cwd, **fields)


@click.command()
@click.argument("id")
@click.option("--off", is_flag=True, help="Unpin it.")
@options.as_json
def pin(id: str, off: bool, as_json: bool) -> None:
    """Put a memory first in the brief, and never archive it.

    \b
    Example:
      claude-mem pin 42
    """
    _change("pin", as_json, id=id, pinned=not off)


@click.command()
@click.argument("id")
@options.as_json
def archive(id: str, as_json: bool) -> None:
    """Take a memory out of use, without erasing it. `restore` undoes this.

    \b
    Example:
      claude-mem archive 42
    """
    _change("archive", as_json, id=id)


@click.command()
@click.argument("id")
@options.as_json
def restore(id: str, as_json: bool) -> None:
    """Make a superseded, expired or archived memory active again.

    \b
    Example:
      claude-mem restore 42
    """
    _change("restore", as_json, id=id)


@click.command()
@click.argument("id")
@options.expires
@options.as_json
def renew(id: str, expires: str | None, as_json: bool) -> None:
    """Say that a memory still holds, until --expires or for good.

    \b
    Example:
      claude-mem renew 42 --expires 90d
    """
    _change("renew", as_json, id=id, expires=expires)


@click.command()
@click.option("--inactive", metavar="DAYS", type=int, default=30, show_default=True)
@options.cwd
@options.every_scope
@options.as_json
def review(inactive: int, cwd: str, every_scope: bool, as_json: bool) -> None:
    """Keep, edit, renew or drop each expired or unused memory.

    Without a terminal, list them.

    \b
    Example:
      claude-mem review --inactive 30
    """
    reply = request("review", inactive=inactive, cwd=cwd, all=every_scope)
    if as_json:
        return say_json(reply)
    if not reply["memories"]:
        note(f"Nothing to review: no memory here has expired or was unused for {inactive} days.")
    for memory in reply["memories"]:
        say_item(memory)
        if at_terminal() and not _ask_about(memory):
            break


def _ask_about(memory: Json) -> bool:
    """Carry out the person's choice; False once they have had enough."""
    question = "[k]eep, [e]dit, [r]enew, [d]rop, [s]kip or [q]uit"
    choices = click.Choice(list("kerdsq"), case_sensitive=False)
    choice = click.prompt(question, "s", type=choices, show_choices=False, err=True)
    if choice == "k":
        request("renew", id=memory["id"], keep_expiry=True)
    elif choice == "e":
        request("edit", id=memory["id"], text=click.prompt("New text", memory["text"], err=True))
    elif choice == "r":
        request("renew", id=memory["id"], expires=click.prompt("For how long", "90d", err=True))
    elif choice == "d":
        erase("forget", yes=False, as_json=False, ids=[memory["id"]])
    return bool(choice != "q")
