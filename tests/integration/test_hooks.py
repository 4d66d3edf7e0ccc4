"""The installed hook never hurts its session."""

import json
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from claude_mem.client.connection import connect
from claude_mem.client.install import hook_command, invocations
from claude_mem.client.paths import Paths
from claude_mem.daemon.server.hooks.failures import read_failure
from tests.integration.support import snapshot

HANGS_SECONDS = 30


@pytest.fixture
def paths(at_home):
    at_home.paths = Paths.find()
    return at_home.paths


def run(paths, stdin, client="claude-code"):
    """As a client does, with nothing in the environment. Gives stdout."""
    done = subprocess.run(
        ["/bin/sh", "-c", hook_command(client, paths)],
        input=stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode(),
        capture_output=True,
        env={},
        timeout=HANGS_SECONDS,
    )
    assert done.returncode == 0
    return done.stdout.decode()


def event(name, cwd, session="s", **more):
    return {"hook_event_name": name, "cwd": str(cwd), "session_id": session, **more}


def injected(stdout):
    return json.loads(stdout)["hookSpecificOutput"]["additionalContext"]


def wait_for_daemon(paths):
    deadline = time.monotonic() + 60
    while (connection := connect(paths)) is None:
        assert time.monotonic() < deadline, "no daemon came"
        time.sleep(0.05)
    connection.close()


def test_each_client_gets_the_brief_and_bad_input_gets_silence(home, paths, app):
    home.ask("remember", text="Never run migrations on Fridays", cwd=app)
    before = snapshot(home)
    for client in ("claude-code", "codex"):
        assert "Fridays" in injected(run(paths, event("SessionStart", app, client), client))
    assert run(paths, event("SessionStart", app), "gemini") == ""
    assert "Fridays" in injected(run(paths, event("BeforeAgent", app, prompt="hi"), "gemini"))
    by_command = home.run("hook", "codex", stdin=json.dumps(event("SessionStart", app, "a")))
    assert by_command.stdout == run(paths, event("SessionStart", app, "b"), "codex")

    for stdin in (b"", b"\xff{", b"[]", b'{"hook_event_name": 3}', event("Stop", app)):
        assert run(paths, stdin) == ""
    assert run(paths, event("SessionStart", app, "c"), "unknown") == ""
    assert home.run("hook", "--unknown-flag").stdout == ""
    home.paths.config.write_text("max_items = ")
    run(paths, event("UserPromptSubmit", app, prompt="migrations"))
    assert snapshot(home) == before


def test_cursor_is_answered_in_its_own_terms(home, paths, app):
    def reply(name, conversation, **fields):
        """As Cursor runs a hook: its input is a here-document after the command."""
        stdin = {"hook_event_name": name, "conversation_id": conversation, "cwd": ""}
        stdin |= {"workspace_roots": [str(app)], **fields}
        line = f"{hook_command('cursor', paths)} <<'END'\n{json.dumps(stdin)}\nEND"
        done = subprocess.run(line, shell=True, stdin=subprocess.DEVNULL, capture_output=True)
        return json.loads(done.stdout)["additional_context"] if done.stdout else ""

    home.ask("remember", text="Never run migrations on Fridays", cwd=app)
    home.sync()
    prompt = "Can I run the migrations on Friday?"
    assert "Fridays" in reply("sessionStart", "a")
    assert reply("beforeSubmitPrompt", "a", prompt=prompt) == ""
    assert "Fridays" in reply("beforeSubmitPrompt", "b", prompt=prompt)


def test_a_failure_is_read_from_cursor_and_copilot():
    call = {"tool_input": {"command": "make"}}
    cursor = call | {"tool_name": "Shell", "error_message": "No rule", "failure_type": "error"}
    assert read_failure(cursor) == ("make", "No rule", True)
    assert read_failure(cursor | {"failure_type": "permission_denied"}) is None
    for code, failure in ((2, ("make", "No rule\n", True)), (0, None)):
        result = {"text_result_for_llm": f"No rule\n<shellId: 0 completed with exit code {code}>"}
        assert read_failure(call | {"tool_name": "Bash", "tool_result": result}) == failure


def test_long_memories_stay_within_the_clients_cap(home, paths, app):
    home.configure(max_items=50, max_tokens=2000)
    for number in range(20):
        text = f"Rule {number} " + "部署🚀 now " * 40
        home.ask("remember", text=text, type="warning", key=f"k{number}", cwd=app)
    text = injected(run(paths, event("SessionStart", app)))
    assert text.endswith("</claude-mem>") and "\ufffd" not in text
    assert 500 < len(text.encode("utf-16")) // 2 <= 10_000


def test_a_socket_that_never_answers_is_given_up(paths, app):
    paths.create()
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(paths.socket))
        silent.listen()
        assert run(paths, event("UserPromptSubmit", app, prompt="hello")) == ""
    paths.socket.unlink()


def test_with_a_stale_socket_a_prompt_goes_ahead_and_the_daemon_starts(home, paths, app):
    paths.create()
    with socket.socket(socket.AF_UNIX) as stale:
        stale.bind(str(paths.socket))
    assert run(paths, event("UserPromptSubmit", app, prompt="hello")) == ""
    wait_for_daemon(paths)
    assert {"path": str(home.transcripts), "exists": False} in home.sync()["folders"]


def test_thirty_starts_at_once_make_one_daemon(home, paths, app):
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(lambda n: run(paths, event("SessionStart", app, str(n))), range(30)))
    wait_for_daemon(paths)
    home.sync()
    assert paths.log.read_text().count("is ready") == 1


def test_a_hook_that_outlives_its_installation_blocks_nothing(paths, app, monkeypatch):
    monkeypatch.setattr(invocations, "LAUNCHER", app / "gone.py")
    assert run(paths, event("UserPromptSubmit", app, prompt="hello")) == ""
