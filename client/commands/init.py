"""init: from nothing to a first answer."""

import os
import shlex

import click

from ..config import load_config, template
from ..connection import request
from ..errors import MemError
from ..install.service import user_service
from ..paths import Paths
from ..protocol import Json
from ..terminal import at_terminal, note, say, say_item
from .connect import offer_connection
from .health import holdings
from .llm import offer_llm
from .progress import catch_up, require_all_done
from .service import offer_service


@click.command()
def init() -> None:
    """Set everything up and read the history on disk. Safe to repeat.

    At a terminal, it then offers to install the service, to connect your assistants, and to
    have them find the memories in your prompts.

    \b
    Example:
      claude-mem init
    """
    os.umask(0o077)
    paths = Paths.find()
    paths.create()
    if not paths.config.exists():
        paths.config.write_text(template(), encoding="utf-8")
    load_config(paths.config)
    say(f"Config: {paths.config}")
    status = catch_up()
    say(f"Stored: {holdings(status)}.\n")
    _show_a_first_memory(status)
    if at_terminal():
        _offer_the_rest(paths)
        offer_llm(paths)
    else:
        say("  claude-mem connect           # give your assistants this memory")
        say("  claude-mem service install   # keep it running from login")
    require_all_done(status)


def _offer_the_rest(paths: Paths) -> None:
    """Both are optional, so the failure of one is told and stops nothing."""
    if not (service := user_service(paths)).file.exists():
        say()
        try:
            offer_service(service, yes=False)
        except MemError as error:
            note(error.message)
    say()
    try:
        offer_connection(paths, (), yes=False)
    except MemError as error:
        note(error.message)


def _show_a_first_memory(status: Json) -> None:
    memories = request("list", all=True, limit=500)["memories"]
    if not memories:
        say("No memories yet. New conversations are read as they are written, in:")
        for folder in status["folders"]:
            say(f"  {folder['path']}")
        say('\nTry:\n  claude-mem remember "We deploy on Tuesdays"')
        say('  claude-mem search "when do we release?"')
    else:
        best = max(memories, key=lambda one: (one["type"] != "summary", one["confidence"]))
        say("From your own history:")
        say_item(best)
        words = " ".join(best["text"].split()[:6])[:40]
        say(f"\nTry:\n  claude-mem search --all {shlex.quote(words)}")
