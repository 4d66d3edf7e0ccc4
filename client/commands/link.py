"""link and unlink."""

import os
import sys

import click
import tomlkit

from ..config import load_config, template
from ..connection import request
from ..errors import MemError
from ..install.files import write_atomically
from ..paths import Paths
from ..protocol import Json
from ..terminal import at_terminal, note, say, say_json
from . import options
from .consent import agreed
from .health import holdings, say_link
from .progress import catch_up, require_all_done

READABLE = (
    "They are not encrypted: whoever can read the folder, its sync service included, can read "
    "them.\n--passphrase changes that."
)


@click.command()
@click.argument("folder")
@click.option(
    "--passphrase",
    "is_encrypted",
    is_flag=True,
    help="Encrypt what is written. It is asked for, or read from stdin.",
)
@click.option(
    "--keep-out",
    metavar="PROJECT",
    multiple=True,
    help="A project's name, or a folder, to keep on this machine. It is added to `local_projects`.",
)
@options.yes
@options.as_json
def link(
    folder: str, is_encrypted: bool, keep_out: tuple[str, ...], yes: bool, as_json: bool
) -> None:
    """Share one memory with your other machines, through a folder that you already sync.

    Run it on each of them.

    \b
    Example:
      claude-mem link ~/Dropbox/claude-mem --passphrase
      claude-mem link ~/Sync/claude-mem --keep-out ~/work
    """
    if not folder:  # an unset variable, which would stand for the current folder
        raise MemError("bad_request", "FOLDER is empty. Give the path of a folder that you sync.")
    fields: Json = {"folder": os.path.abspath(os.path.expanduser(folder))}
    fields["passphrase"] = _passphrase() if is_encrypted else None
    plan, paths = request("link", dry_run=True, **fields), Paths.find()
    is_first = is_encrypted and at_terminal() and not plan["hosts"]
    if is_first and _passphrase("The same again") != fields["passphrase"]:
        raise MemError("bad_request", "The two differ. Nothing was changed.")
    listed = load_config(paths.config).local_projects
    kept = list(dict.fromkeys([*listed, *map(_project, keep_out)]))
    if not yes:
        _describe(plan, kept)
    if not agreed("Link it?", yes):
        return None
    if kept != listed:
        text = paths.config.read_text(encoding="utf-8-sig") if paths.config.exists() else template()
        settings = tomlkit.parse(text)
        settings["local_projects"] = kept
        write_atomically(paths.config, settings.as_string())
    request("link", **fields)
    status = catch_up()
    if as_json:
        say_json(status)
    require_all_done(status)
    if not as_json:
        say_link(status["link"])
        say(f"{'Stored':<10}{holdings(status)}")
        if len(status["link"]["machines"]) == 1:
            note("Now run `claude-mem link` on your other machines, with this folder's path there.")
    return None


@click.command()
@options.yes
@options.as_json
def unlink(yes: bool, as_json: bool) -> None:
    """Stop sharing through the linked folder. Nothing is deleted, so it does not ask.

    \b
    Example:
      claude-mem unlink
    """
    reply = request("unlink")
    if as_json:
        say_json(reply)
    elif reply["folder"]:
        say(f"Unlinked. All that is stored stays, here and in {reply['folder']}.")
        note("What you forget from now on stays there, and on the other machines, until you link.")
    else:
        note("No folder is linked.")


def _passphrase(question: str = "Passphrase") -> str:
    if at_terminal():
        return str(click.prompt(question, hide_input=True, err=True))
    try:
        line = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:  # with such letters replaced, it would be another and a weaker one
        raise MemError("bad_request", "The passphrase is not UTF-8. Save it as UTF-8.") from None
    if not line:
        raise MemError("bad_request", "With no terminal, give the passphrase as a line on stdin.")
    return line


def _project(given: str) -> str:
    """A mistyped name would keep nothing out."""
    name = given.strip().removeprefix("project:")
    if name.lower() in (one["name"].lower() for one in request("projects")["projects"]):
        return name
    if name and os.path.isdir(folder := os.path.expanduser(name)):
        return os.path.realpath(folder)
    advice = "`claude-mem projects` lists them. Nothing was changed."
    raise MemError("not_found", f"There is no project or folder {name!r}. {advice}")


def _describe(plan: Json, kept: list[str]) -> None:
    note(f"Your conversations, commands and memories will be put in {plan['folder']}.")
    note("They are encrypted with your passphrase." if plan["encrypted"] else READABLE)
    note(f"Kept out: {', '.join(kept)}." if kept else "--keep-out keeps a project on this machine.")
    for remark in plan["notes"]:
        note(remark)
    if plan["hosts"]:
        note(f"This machine will get what is there from {', '.join(plan['hosts'])}.")
    note(
        "What is forgotten on one linked machine is erased on all"
        + ", and that includes what you have forgotten or wiped here so far"
        * bool(plan["forgotten"])
        + "."
    )
