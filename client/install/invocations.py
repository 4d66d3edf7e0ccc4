"""How other programs run us: by full paths, as they have neither our PATH nor our variables."""

import shlex
import sys
from pathlib import Path

from ..paths import Paths, location_environment

MODULE = "claude_mem.client"
LAUNCHER = Path(__file__).parents[1] / "launcher.py"


def command(*arguments: str) -> list[str]:
    return [sys.executable, "-P", "-m", MODULE, *arguments]


def environment() -> dict[str, str]:
    return {"HOME": str(Path.home()), **location_environment()}


def hook_command(client: str, paths: Paths) -> str:
    """The installed hook. Python exits 2 if its script has gone, which would block the prompt."""
    variables = [f"{name}={value}" for name, value in environment().items()]
    words = [sys.executable, "-I", "-S", str(LAUNCHER), client, str(paths.socket), *variables]
    line = f"{shlex.join(words)} || true"
    # Cursor appends the input as a here-document, which would go to `true`.
    return shlex.join(["/bin/sh", "-c", line]) if client == "cursor" else line


def hook_parts(line: str) -> tuple[str, str, str] | None:
    """The interpreter, script and socket of a `hook_command`, from whichever installation."""
    try:
        words = shlex.split(line)
    except ValueError:
        return None
    match words:
        case ["/bin/sh", "-c", inner]:
            return hook_parts(inner)
        case [python, "-I", "-S", script, _, socket, *_] if script.endswith("/client/launcher.py"):
            return python, script, socket
    return None
