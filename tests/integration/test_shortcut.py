"""`search` gives the same with click and without."""

import subprocess
import sys

import pytest

from benchmarks.harness import COMMAND
from claude_mem.client import shortcut

SCRIPT = """
import sys
from claude_mem.client.__main__ import main
main()
assert not {"click", "platformdirs", "pathlib"} & set(sys.modules) - BEFORE
"""


def test_an_everyday_search_needs_no_click_and_prints_the_same(home, app):
    home.converse(app, "Why do exports stream?", "导出用流式。\n\nSo --no-verify is not needed.")
    home.sync()

    def run(script, *arguments):
        command = [sys.executable, "-c", script, "search", "--fast", *arguments]
        done = subprocess.run(command, env=home.env, cwd=app, capture_output=True, check=True)
        return done.stdout, done.stderr

    for arguments in (
        ["exports", "stream", "-k", "2"],
        ["--all", "--json", "--cwd", "~", "导出"],
        ["--", "--no-verify"],
        ["--cwd", "/", "exports"],
    ):
        short = run(f"import sys; BEFORE = set(sys.modules){SCRIPT}", *arguments)
        assert short == run("from claude_mem.client.cli import main; main()", *arguments)
        assert any(short)


@pytest.mark.parametrize("arguments", [[], ["a", "-k"], ["a", "-k", "x"], ["-h"], ["\udcff"]])
def test_anything_else_is_left_to_the_command(arguments, monkeypatch):
    monkeypatch.setattr(shortcut, "_ask", pytest.fail)
    assert not shortcut.search(arguments)


def test_odd_calls_end_without_a_traceback(home, app):
    home.sync()
    assert home.run("search", "a", "-k", "9" * 30, check=False).stderr.startswith("Error: A number")
    assert home.run("search", "a", "-k", "0", check=False).stderr.startswith("Error: ")
    closed = ["sh", "-c", '"$0" search --fast a >&-', COMMAND]
    assert subprocess.run(closed, env=home.env, cwd=app).returncode == 0
