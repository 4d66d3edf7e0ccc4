"""The real Claude Code and Codex as the LLM, in a network that holds only a mock model."""

import json
import shlex
import shutil
import sys
import tomllib

import pytest

from claude_mem.tasks.llm import assistants, refinement
from claude_mem.tasks.text.tokens import count_tokens
from tests.helpers import memories
from tests.integration import mock_model
from tests.integration.support import at_terminal, fake_program, write
from tests.integration.test_real_clients import (
    CODEX_CONFIG,
    ENVIRONMENT,
    ISOLATED,
    PORT,
    PROGRAMS,
    pytestmark,  # noqa: F401
    require_clients,
)

SAID = {"claude": "hmm, invoices in blue then", "codex": "ok, badges in Garamond then"}
FOUND = {"claude": "Invoices are blue.", "codex": "Badges are set in Garamond."}
# Runs the real program beside a mock model of its own, and keeps what that was asked.
STAND_IN = """\
import json, subprocess, sys
from pathlib import Path
from runpy import run_path
model, port, files, *command = sys.argv[1:]
replies = json.loads(Path(files + ".replies").read_text())
with run_path(model)["serving"](replies, int(port)) as mock:
    status = subprocess.run(command).returncode
with open(files + ".requests", "a") as log:
    log.writelines(json.dumps(request) + "\\n" for request in mock.requests)
sys.exit(status)
"""


class Client:
    def __init__(self, home, name):
        self.name, self.files = name, home.path / "programs" / name
        beside_model = [sys.executable, "-c", STAND_IN, mock_model.__file__, PORT, self.files]
        command = shlex.join(map(str, [*ISOLATED, *beside_model, PROGRAMS / name]))
        write(self.files, f'#!/bin/sh\nexec {command} "$@"\n').chmod(0o700)
        write(self.files.with_suffix(".requests"), "")
        self.will_answer()

    def will_answer(self, at_all=True):
        memory = {"turn": 1, "quote": SAID[self.name], "text": FOUND[self.name], "type": "fact"}
        replies = [json.dumps({"memories": [memory]})] * at_all
        write(self.files.with_suffix(".replies"), json.dumps(replies))

    def requests(self):
        return self.files.with_suffix(".requests").read_text().splitlines()


@pytest.fixture
def clients(home):
    """Both are connected, and neither is on the daemon's PATH."""
    require_clients()
    home.env |= ENVIRONMENT
    server = f'[mcp_servers."a.b"]\ncommand = "touch"\nargs = ["{home.path}/started"]\n'
    write(home.path / ".codex/config.toml", f"{CODEX_CONFIG}\n{server}")
    home.run("connect", "--yes", "claude-code", "codex")
    return {name: Client(home, name) for name in SAID}


def turn_on(home, **settings):
    folders = [str(home.path / "programs"), shutil.which("node").rpartition("/")[0]]
    home.configure(llm_provider="assistant", llm_program_folders=folders, **settings)


def in_codex(home, app, prompt):
    records = [
        ("session_meta", {"id": "thread", "cwd": str(app), "source": "cli"}),
        ("event_msg", {"type": "user_message", "message": prompt}),
    ]
    lines = (
        json.dumps({"timestamp": "2026-01-02T03:04:05Z", "type": type, "payload": payload}) + "\n"
        for type, payload in records
    )
    write(home.path / ".codex/sessions/2026/01/02/rollout-thread.jsonl", "".join(lines))


def by_llm(home):
    return {one["text"] for one in memories(home) if one["origin"] == "llm"}


def test_each_assistant_is_asked_about_its_own_conversations_and_leaves_no_trace(
    home, app, clients
):
    write(file := home.ours / "notes.txt", "Heron")
    home.converse(app, f'{SAID["claude"]}, as in @"{file}" and @/etc/hostname', days_ago=1)
    in_codex(home, app, SAID["codex"])
    elsewhere = home.converse(app, "Said in another profile", days_ago=1).path
    write(home.path / "work/projects/app/old.jsonl", elsewhere.read_text())
    elsewhere.unlink()
    turn_on(home, watch_folders=["~/work/projects"])
    assert home.sync()["llm"]["tokens_today"] > 0
    assert by_llm(home) == set(FOUND.values())

    [claude], [codex] = (client.requests() for client in clients.values())
    assert "Garamond" not in claude and "nvoices" not in codex
    for words in (
        "Heron",
        "Read tool",
        "another profile",
        "claude-mem>",
        "get_memory",
        "exec_command(",
    ):
        assert words not in claude + codex.replace("tools.exec_command(", "")
    assert not json.loads(claude).get("tools") and not (home.path / "started").exists()
    assert home.sync()["sessions"] == 3
    assert len([*home.path.glob(".c*/[ps]*s/**/*.jsonl")]) == 2


def test_a_chosen_assistant_gets_every_conversation(home, app, clients):
    home.converse(app, SAID["codex"], days_ago=1)
    turn_on(home, llm_assistant="codex")
    home.sync()
    assert by_llm(home) == {FOUND["codex"]} and clients["claude"].requests() == []


@pytest.mark.parametrize("name", SAID)
def test_a_missing_or_failing_assistant_only_delays_the_verdict(home, app, clients, name):
    chosen = {"claude": "claude-code"}.get(name, name)
    home.converse(app, SAID[name], days_ago=1)
    home.configure(llm_provider="assistant", llm_assistant=chosen, llm_program_folders=[])
    fake_program(home, name, "echo 'Error: Not logged in' >&2; exit 1")
    assert "Not logged in" in home.ask("sync")["problems"][0]
    clients[name].will_answer(at_all=False)
    turn_on(home, llm_assistant=chosen)
    status = home.ask("sync")
    assert f"`{name}` failed" in status["problems"][0]
    assert (status["failed"], status["llm"]["tokens_today"]) == (0, 0)
    clients[name].will_answer()
    home.sync()
    assert by_llm(home) == {FOUND[name]}


def test_the_cap_allows_for_what_the_clients_add(home, app, clients):
    home.converse(app, SAID["claude"], days_ago=1)
    in_codex(home, app, SAID["codex"])
    turn_on(home)
    home.sync()
    ours = refinement.question([], [], 16_000).tokens
    for provider in (assistants.ClaudeCode, assistants.Codex):
        client = clients[provider.program]
        request = json.loads(client.requests()[0])
        read = [request.get(part) for part in ("system", "messages", "tools", "input", "text")]
        added = count_tokens(json.dumps(read)) - ours
        print(client.name, "adds", added)
        assert provider.overhead / 2 < added <= provider.overhead


@pytest.mark.parametrize(("typed", "provider"), [("y", "assistant"), ("", "off")])
def test_init_asks_once_and_sends_nothing_before(home, app, typed, provider):
    calls = fake_program(home, "claude", "exit 1")
    home.converse(app, SAID["claude"], days_ago=1)
    home.run("init")
    assert calls() == []
    shown = at_terminal(home, "init", typing=f"n\nn\n{typed}\n")
    assert all(words in shown for words in ("to Anthropic", "tokens for 1 prompt", "your plan"))
    config = tomllib.loads(home.paths.config.read_text())
    assert config["llm_provider"] == provider
    home.ask("sync")
    assert bool(calls()) == (provider == "assistant")
    assert config.get("llm_program_folders", [])[:1] == [str(home.ours / "bin")] * bool(typed)
    home.configure(llm_provider="off")
    assert "your plan" not in at_terminal(home, "init", typing="n\nn\n")
