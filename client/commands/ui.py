"""ui."""

import contextlib
import threading
import webbrowser

import click

from ..connection import request
from ..terminal import note, say


@click.command()
@click.option("--no-open", is_flag=True, help="Print the address, and start no browser.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The port; by default, a free one."
)
def ui(no_open: bool, port: int) -> None:
    """See and correct what is remembered, in a browser.

    \b
    Example:
      claude-mem ui --no-open --port 8765
    """
    from ..viewer.server import Viewer  # `--help` does without the web server

    viewer = Viewer(port)
    request("status")  # starts the daemon
    with contextlib.suppress(KeyboardInterrupt):
        say(viewer.address)
        note("Keep the address to yourself: it opens your memory. Ctrl-C stops the viewer.")
        if not no_open:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[viewer.address], daemon=True).start()
        viewer.serve()
