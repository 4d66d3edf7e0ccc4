"""service install and uninstall."""

import time

import click

from ..install.service import Service, user_service
from ..lifecycle import connect
from ..paths import Paths
from ..terminal import note, say
from . import options
from .consent import agreed

READY_SECONDS = 5


@click.group()
def service() -> None:
    """Keep the daemon running from login, with systemd or launchd.

    \b
    Example:
      claude-mem service install
    """


@service.command()
@options.yes
def install(yes: bool) -> None:
    """Install, enable and start the user service. Safe to repeat.

    \b
    Example:
      claude-mem service install --yes
    """
    offer_service(user_service(Paths.find()), yes)


@service.command()
@options.yes
def uninstall(yes: bool) -> None:
    """Stop and remove the user service. What is stored stays.

    \b
    Example:
      claude-mem service uninstall
    """
    if not (installed := user_service(Paths.find())).file.exists():
        return say("The service is not installed.")
    say(f"This will stop the service and remove {installed.file}.")
    if agreed("Remove the service?", yes):
        if complaint := installed.uninstall():
            note(complaint)
        say("The service is removed. Commands and hooks start the daemon when they need it.")


def offer_service(wanted: Service, yes: bool) -> None:
    say(f"This will write {wanted.file}, and run the daemon now and from every login.")
    if not agreed("Install the service?", yes):
        return
    wanted.install()
    if _listens(wanted.paths):
        say("The service is installed, and the daemon is ready.")
    else:
        say("The service is installed. The daemon is not ready yet; see `claude-mem doctor`.")


def _listens(paths: Paths) -> bool:
    """systemd waits until the daemon is ready, but launchd does not."""
    deadline = time.monotonic() + READY_SECONDS
    while (connection := connect(paths)) is None:
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    connection.close()
    return True
