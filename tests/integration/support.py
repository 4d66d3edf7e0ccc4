import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import COMMAND

ROOT = Path(__file__).parents[2]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def code_blocks(page, language):
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def snapshot(home):
    """Every file, folder, link and mode of the user's own."""
    return {
        str(path.relative_to(home.path)): (
            path.lstat().st_mode,
            path.read_bytes() if path.is_file() else None,
        )
        for path in home.path.rglob("*")
        if not path.is_relative_to(home.ours)
    }


def fake_program(home, name, script=""):
    """A program on the home's PATH. Returns a function that gives its calls so far."""
    log = write(home.ours / "bin" / f"{name}.calls", "")
    write(log.with_suffix(""), f'#!/bin/sh\necho "$*" >> "$0.calls"\n{script}\n').chmod(0o700)
    return lambda: log.read_text().splitlines()


def at_terminal(home, *arguments, typing):
    """Run a command with a terminal for stdin and stderr, and return its stdout."""
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, typing.encode())
        return subprocess.run(
            [COMMAND, *arguments],
            stdin=terminal,
            stderr=terminal,
            stdout=subprocess.PIPE,
            text=True,
            env=home.env | {"TERM": "dumb"},
            cwd=home.path,
            timeout=120,
            check=True,
        ).stdout
    finally:
        os.close(keyboard)
        os.close(terminal)
