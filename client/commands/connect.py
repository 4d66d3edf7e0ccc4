"""connect and disconnect."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from ..errors import MemError
from ..install.assistants import NAMES, Assistant, assistants
from ..install.files import Footprint
from ..install.settings import Action
from ..paths import Paths
from ..terminal import say
from . import options
from .consent import agreed

clients = click.argument("names", metavar="[CLIENT]...", nargs=-1, type=click.Choice(NAMES))


@click.command()
@clients
@options.yes
def connect(names: tuple[str, ...], yes: bool) -> None:
    """Give your assistants this memory, by hooks and MCP. Safe to repeat.

    A CLIENT is claude-code, codex, gemini, opencode, copilot, claude-desktop or cursor.
    Without one, every assistant that is installed is connected.

    \b
    Example:
      claude-mem connect
      claude-mem connect claude-code codex --yes
    """
    offer_connection(Paths.find(), names, yes)


@click.command()
@clients
@options.yes
def disconnect(names: tuple[str, ...], yes: bool) -> None:
    """Take our hooks and MCP server out of the assistants' settings.

    \b
    Example:
      claude-mem disconnect codex
    """
    paths = Paths.find()
    chosen = [one for one in assistants(paths) if one.name in (names or NAMES)]
    _change(chosen, "remove", paths, yes)


def offer_connection(paths: Paths, names: tuple[str, ...], yes: bool) -> None:
    chosen = [
        one for one in assistants(paths) if (one.name in names if names else one.is_installed())
    ]
    if not chosen:
        return say(f"No assistant was found. Name one to connect it anyway: {', '.join(NAMES)}.")
    _change(chosen, "add", paths, yes)


def _change(chosen: list[Assistant], action: Action, paths: Paths, yes: bool) -> None:
    """An assistant with a bad file is left out whole, and does not hold the others up."""
    failures: list[str] = []
    pending = []
    for assistant in chosen:
        with _noting(failures):
            if _show_plan(assistant, action):
                pending.append(assistant)
            elif action == "add":
                say(f"{assistant.title} is connected already.")
    if pending and agreed("Change these files?", yes):
        for assistant in pending:
            with _noting(failures):
                for settings in assistant.files:
                    settings.apply(action, Footprint(paths))
                outcome = (
                    f"connected. {assistant.next_step}" if action == "add" else "disconnected."
                )
                say(f"{assistant.title} is {outcome}")
    if failures:
        raise MemError("bad_settings", "\n".join(failures))
    if not pending and action == "remove":
        say("Nothing of ours is in the assistants' settings.")


def _show_plan(assistant: Assistant, action: Action) -> bool:
    plan = {one.path: entries for one in assistant.files if (entries := one.plan(action))}
    for path, entries in plan.items():
        say(f"{assistant.title}: {path}")
        for entry in entries:
            say(f"  + {entry.describe()}" if action == "add" else f"  - our {entry.label}")
    return bool(plan)


@contextmanager
def _noting(failures: list[str]) -> Iterator[None]:
    try:
        yield
    except MemError as error:
        failures.append(error.message)
