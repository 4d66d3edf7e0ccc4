"""init: from nothing to a first answer."""

import os
import sys
import time

import click

from ..config import load_config, template
from ..connection import request
from ..errors import MemError
from ..install.service import user_service
from ..paths import Paths
from ..protocol import Json
from ..terminal import at_terminal, note, say
from .connect import offer_connection
from .findings import show_a_search, show_findings
from .health import holdings
from .llm import offer_llm
from .progress import catch_up, require_all_done
from .service import offer_service

READING_SECONDS = 8  # a longer history is searched before all of it is read


@click.command()
def init() -> None:
    """Set everything up and read the history on disk. Safe to repeat.

    At a terminal, it offers to install the service, to connect your assistants, and to have
    them find the memories in your prompts. If you leave it, the daemon goes on with the work.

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
    soon = time.monotonic() + READING_SECONDS
    catch_up(
        lambda now: "capture" not in now["jobs"] or (now["passages"] and time.monotonic() > soon)
    )
    show_a_search()
    if at_terminal():
        _offer_the_rest(paths)  # the daemon works meanwhile
    try:
        note("Ctrl-C does no harm: the rest then goes on in the background.")
        status = catch_up()
    except KeyboardInterrupt:
        note("\nThe daemon goes on; `claude-mem init` takes this up again. So far:")
        _report(request("status"))
        sys.exit(130)
    _report(status)
    if at_terminal():
        offer_llm(paths)
    require_all_done(status)


def _offer_the_rest(paths: Paths) -> None:
    """Both are optional, so the failure of one is told and stops nothing."""
    if not (service := user_service(paths)).file.exists():
        try:
            offer_service(service, yes=False)
        except MemError as error:
            note(error.message)
        say()
    try:
        offer_connection(paths, (), yes=False)
    except MemError as error:
        note(error.message)
    say()


def _report(status: Json) -> None:
    say(f"Stored: {holdings(status)}.")
    if not status["messages"]:
        say("\nNew conversations are read as they are written, in:")
        for folder in status["folders"]:
            say(f"  {folder['path']}")
    say("\nTry:")
    if not status["memories"]:
        say('  claude-mem remember "We deploy on Tuesdays"')
    say("  claude-mem search QUESTION   # in a project's folder, or with --all")
    if not at_terminal():
        say("  claude-mem connect           # give your assistants this memory")
        say("  claude-mem service install   # keep it running from login")
    show_findings()
