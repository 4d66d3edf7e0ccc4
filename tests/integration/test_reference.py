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
from tests.work.support import Worker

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


def test_the_examples_run(home, app):
    home.ask("remember", text="Our deploy day is Tuesday", cwd=app)
    (python,), (shell,) = code_blocks("socket.md", "python"), code_blocks("socket.md", "sh")
    for command in ([sys.executable, "-c", python], ["sh", "-c", shell]):
        assert "Tuesday" in subprocess.check_output(command, cwd=app, env=home.env, text=True)


def fields_in(value):
    """At every depth, but for the maps whose keys are data."""
    if isinstance(value, list):
        return set().union(*map(fields_in, value))
    if not isinstance(value, dict):
        return set()
    if "assistants" in value:
        return {"assistants"} | fields_in(list(value["assistants"].values()))
    data = {"explain", "odds", "parts", "in_words", "hidden", "jobs", "downloads", "records"}
    return value.keys() | fields_in([one for name, one in value.items() if name not in data])


def test_every_reply_field_is_documented(home, app):
    (home.project("secret") / ".claude-memignore").write_text("*")
    worker = Worker(home, app, "Always run the linter before you commit.", 1, "main")
    worker.fail("python gen.py", "bash: python: command not found").run("python3 gen.py")
    worker.edit(app / "gen.py").run("git commit -m 'Add gen'", "[main 4f2a9c1] Add gen")
    worker.say("The fixtures are generated.")
    home.sync()
    id = home.ask("remember", text="Our deploy day is Tuesday", key="day", cwd=app)["id"]
    correctable, retirable = (
        home.ask("save", text=text, cwd=app)["id"]
        for text in ("The API listens on port 8080", "Invoices are sent as PDF")
    )
    home.ask("remember", text="Logs are kept for a week", cwd=(other := home.project("other")))
    home.ask("context", prompt="Which day do we deploy?", cwd=app, session="now")
    home.run("export", "--output", exported := app / "export.jsonl")
    requests = {
        "search": {"query": "deploy", "tokens": 200, "fast": True, "explain": True},
        "context": {"prompt": "Which day do we deploy?", "explain": True},
        "hook": {"client": "codex"},
        "remember": {"text": "Backups run at night"},
        "record": {"session": "s", "prompt": "Hello there"},
        "save": {"text": "Images are stored as WebP"},
        "correct": {"id": correctable, "text": "The API listens on port 9090"},
        "retire": {"id": retirable},
        "get": {"key": "day"},
        "conversation": {"session": worker.session},
        "edit": {"id": id, "importance": 1},
        "forget": {"ids": [id], "dry_run": True},
        "wipe": {"dry_run": True},
        "merge": {"source": str(other), "into": str(app)},
        "ignored": {"cwd": str(home.project("secret"))},
        "import": {"path": str(exported)},
        "link": {"folder": str(home.project("linked"))},
    } | {op: {"id": id} for op in ("show", "pin", "archive", "restore", "renew", "dismiss")}
    lines = [json.dumps({"op": op, "cwd": str(app)} | requests.get(op, {})) for op, _, _ in ROWS]
    replies = map(json.loads, home.run("rpc", stdin="\n".join(lines)).stdout.splitlines())
    described = {op: names(reply) for op, _, reply in ROWS}
    described["sync"] |= described["status"]
    for op, reply in zip(described, replies, strict=True):
        assert not fields_in(reply) - described[op] - names(section("Items")), (op, reply)

    below_its_table = section("Operations").partition("`handoff` and `show`")[2].partition("##")[0]
    shown = home.ask("show", id=worker.session)
    assert not fields_in(shown) - names(below_its_table) - described["sessions"] - described["show"]


def test_every_commands_help_shows_an_example():
    def check(command):
        assert re.search(r"Examples?:\n.*claude-mem", command.help), command.name
        if isinstance(command, click.Group):
            for name in command.list_commands(None):
                check(command.get_command(None, name))

    check(cli)
