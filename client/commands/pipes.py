"""hook and rpc: the commands that other programs talk to."""

import json
import sys

import click

from .. import launcher, protocol
from ..connection import exchange
from ..errors import MemError
from ..paths import Paths, location_environment
from ..protocol import Json

HOOK_CLIENTS = ("claude-code", "codex", "gemini", "opencode", "copilot", "cursor")


def run_hook(client: str) -> None:
    variables = [f"{name}={value}" for name, value in location_environment().items()]
    launcher.run(client, str(Paths.find().socket), variables)


@click.command()
@click.argument("client", type=click.Choice(HOOK_CLIENTS))
def hook(client: str) -> None:
    """Answer an assistant's hook JSON on stdin. Always exits 0.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart", "cwd": "'$PWD'"}' | claude-mem hook claude-code
    """
    run_hook(client)


@click.command()
def rpc() -> None:
    """Speak the socket's operations over stdio, one JSON object a line.

    \b
    Example:
      echo '{"op": "status"}' | claude-mem rpc
    """
    paths = Paths.find()
    while line := sys.stdin.buffer.readline(protocol.LARGEST_REQUEST + 1):
        if line.strip():
            print(json.dumps(_answer(line, paths)), flush=True)


def _answer(line: bytes, paths: Paths) -> Json:
    size = len(line)
    while len(line) > protocol.LARGEST_REQUEST and not line.endswith(b"\n"):
        line = sys.stdin.buffer.readline(protocol.LARGEST_REQUEST + 1)
    try:
        protocol.check_size(size, protocol.LARGEST_REQUEST)
        if not isinstance(message := json.loads(line), dict):
            raise ValueError("it is not an object")
        return exchange(message, paths)
    except MemError as error:
        return error.as_reply()
    except (ValueError, RecursionError) as error:
        advice = 'Send one JSON object a line, such as {"op": "status"}.'
        return MemError("bad_request", f"Cannot read the line: {error}. {advice}").as_reply()
