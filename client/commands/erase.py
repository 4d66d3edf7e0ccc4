"""forget and wipe."""

from typing import Any

import click

from ..connection import request
from ..errors import MemError
from ..protocol import Json
from ..terminal import at_terminal, counted, note, say, say_json
from . import options

session = click.option("--session", metavar="ID", help="One conversation.")


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--matching", metavar="TEXT", help="Every sentence and memory that holds this text.")
@session
@options.every_scope
@options.scope
@options.cwd
@options.yes
@options.as_json
def forget(every_scope: bool, **fields: Any) -> None:
    """Erase memories, passages or matching text, for good.

    \b
    Example:
      claude-mem forget 42 57
      claude-mem forget --matching "Project Heron" --all
    """
    erase("forget", all=every_scope, **fields)


@click.command()
@session
@options.every_scope
@options.scope
@options.cwd
@options.yes
@options.as_json
def wipe(every_scope: bool, **fields: Any) -> None:
    """Erase this project, a conversation or everything, for good.

    \b
    Example:
      claude-mem wipe --cwd ~/src/old-project
    """
    erase("wipe", all=every_scope, **fields)


def erase(op: str, yes: bool, as_json: bool, **fields: Any) -> None:
    if not yes:
        plan = request(op, dry_run=True, **fields)
        if not plan["examples"]:
            return _report(plan, as_json)
        note(f"This will erase {_amount(plan)}:")
        for text in plan["examples"]:
            note(f"  {text}")
        if plan["note"]:
            note(plan["note"])
        if not at_terminal():
            raise MemError("unconfirmed", "Nothing was erased. Add --yes to go ahead.")
        if not click.confirm("Erase for good?", err=True):
            return note("Nothing was erased.")
    _report(request(op, **fields), as_json)


def _report(reply: Json, as_json: bool) -> None:
    if as_json:
        say_json(reply)
    elif reply["memories"] or reply["messages"] or reply["actions"]:
        say(f"Erased {_amount(reply)}.")
        note("The assistants' own transcripts are not ours to erase, and may still hold the text.")
        if reply["note"]:
            note(reply["note"])
    else:
        note(f"Nothing to erase in {reply['where']}. --all reaches every project and global.")


def _amount(plan: Json) -> str:
    memories, messages = counted(plan["memories"], "memory"), counted(plan["messages"], "message")
    place = f", in {plan['where']}" if plan["where"] else ""
    actions = f" and {counted(plan['actions'], 'action')}" if plan["actions"] else ""
    return f"{memories} and the text in {messages}{actions}{place}"
