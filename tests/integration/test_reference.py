"""docs/socket.md and the commands' help, against the program."""

import inspect
import json
import re
import subprocess
import sys

import click

from claude_mem.client.cli import cli
from claude_mem.daemon.server.operations import OPERATIONS
from tests.integration.support import ROOT, code_blocks

PAGE = (ROOT / "docs/socket.md").read_text()


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def names(text):
    return set(re.findall(r"`(\w+)`", text))


ROWS = re.findall(r"^\| `(\w+)` \|(.*?)\|(.*)\|$", section("Operations"), re.MULTILINE)


def test_every_operation_and_field_is_documented():
    assert {op for op, _, _ in ROWS} == OPERATIONS.keys()
    for op, fields, _ in ROWS:
        _app, *parameters = inspect.signature(OPERATIONS[op]._function).parameters.values()
        assert names(fields) == {one.name for one in parameters}, op
        required = {one.name for one in parameters if one.default is one.empty}
        assert set(re.findall(r"\*\*`(\w+)`", fields)) == required, op


def test_every_error_code_is_documented():
    sources = [*(ROOT / "daemon").rglob("*.py"), *(ROOT / "client").glob("*.py")]
    raised = {
        code for one in sources for code in re.findall(r'MemError\(\s*"(\w+)"', one.read_text())
    }
    before_the_socket_opens = {"in_use", "newer_store"}
    assert raised - before_the_socket_opens <= names(section("Errors"))


def test_the_examples_run_and_every_reply_field_is_documented(home, app):
    id = home.ask("remember", text="Our deploy day is Tuesday", key="day", cwd=app)["id"]
    (python,), (shell,) = code_blocks("socket.md", "python"), code_blocks("socket.md", "sh")
    for command in ([sys.executable, "-c", python], ["sh", "-c", shell]):
        assert "Tuesday" in subprocess.check_output(command, cwd=app, env=home.env, text=True)

    home.run("export", "--output", exported := app / "export.jsonl")
    requests = {
        "search": {"query": "deploy", "tokens": 200, "fast": True},
        "hook": {"client": "codex"},
        "remember": {"text": "Logs are kept for a week"},
        "record": {"session": "s", "prompt": "Hello there"},
        "get": {"key": "day"},
        "edit": {"id": id, "importance": 1},
        "forget": {"ids": [id], "dry_run": True},
        "wipe": {"dry_run": True},
        "import": {"path": str(exported)},
    } | {op: {"id": id} for op in ("show", "pin", "restore", "renew")}
    lines = [json.dumps({"op": op, "cwd": str(app)} | requests.get(op, {})) for op, _, _ in ROWS]
    replies = map(json.loads, home.run("rpc", stdin="\n".join(lines)).stdout.splitlines())
    shared = {"The memory": names(section("Items")), "The item": names(section("Items"))}
    shared["The status"] = next(names(reply) for op, _, reply in ROWS if op == "status")
    for (op, _, described), reply in zip(ROWS, replies, strict=True):
        known = names(described).union(
            *(more for lead, more in shared.items() if lead in described)
        )
        assert reply.keys() <= known, (op, reply)


def test_every_commands_help_shows_an_example():
    def check(command):
        assert re.search(r"Examples?:\n.*claude-mem", command.help), command.name
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                check(command.get_command(None, name))

    check(cli)
