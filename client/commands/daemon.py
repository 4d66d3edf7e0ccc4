"""daemon run, start and stop."""

import os

import click

from ..connection import request
from ..lifecycle import DAEMON_COMMAND, stop_daemon
from ..paths import Paths
from ..terminal import say


@click.group()
def daemon() -> None:
    """Run, start or stop the daemon. Other commands start it as needed.

    \b
    Example:
      claude-mem daemon stop
    """


@daemon.command()
@click.option("--take-over", is_flag=True, help="Replace a daemon that is already running.")
def run(take_over: bool) -> None:
    """Run the daemon in the foreground.

    \b
    Example:
      claude-mem daemon run --take-over
    """
    os.execv(DAEMON_COMMAND[0], [*DAEMON_COMMAND, "--foreground", *["--take-over"] * take_over])


@daemon.command()
def start() -> None:
    """Start the daemon in the background, unless it is running.

    \b
    Example:
      claude-mem daemon start
    """
    say(f"The daemon is running, pid {request('status')['pid']}.")


@daemon.command()
def stop() -> None:
    """Stop the daemon, and wait until it has gone.

    \b
    Example:
      claude-mem daemon stop
    """
    say("The daemon has stopped." if stop_daemon(Paths.find()) else "The daemon was not running.")
