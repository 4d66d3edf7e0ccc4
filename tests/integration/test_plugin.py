"""The Claude Code plugin: its scripts, and the real client in a network with only a mock model."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import mcp
import pytest

from claude_mem.client import launcher
from claude_mem.client.install.assistants import PLUGIN, assistants
from claude_mem.client.release import RELEASE
from tests.integration import mock_model
from tests.integration.support import ROOT, fake_program, write
from tests.integration.test_real_clients import (
    ENVIRONMENT,
    ISOLATED,
    PORT,
    PROGRAMS,
    require_clients,
)

SCRIPTS = ROOT / "plugin" / "scripts"
TOOL = "mcp__plugin_memd_claude-mem__"
# Or a server that is slow to start misses the turn.
WAIT_FOR_MCP = {"MCP_CONNECTION_NONBLOCKING": "0", "MCP_CONNECT_TIMEOUT_MS": "60000"}
STREAM = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
RULE = "Never run migrations on Fridays"


def hook(home, app, session):
    event = {"hook_event_name": "SessionStart", "cwd": str(app), "session_id": session}
    done = subprocess.run(
        ["sh", SCRIPTS / "hook.sh"],
        input=json.dumps(event),
        capture_output=True,
        text=True,
        env=home.env | {"CLAUDE_PROJECT_DIR": str(app)},
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def events(output, subtype):
    """The client's warnings are mixed in with its stream."""
    stream = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return [one for one in stream if one.get("subtype") == subtype]


def remove_program(home):
    (home.ours / "bin/claude-mem").unlink()
    folders = home.env["PATH"].split(":")
    home.env["PATH"] = ":".join(one for one in folders if not Path(one, "claude-mem").exists())


def test_it_has_the_release_and_the_hooks_of_connect(at_home):
    def shape(path):
        return {
            event: [(group.get("matcher"), group["hooks"][0]["timeout"]) for group in groups]
            for event, groups in json.loads(path.read_text())["hooks"].items()
        }

    at_home.run("connect", "--yes", "claude-code")
    assert shape(ROOT / "plugin/hooks/hooks.json") == shape(
        assistants(at_home.paths)[0].files[0].path
    )
    manifest = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
    assert manifest["version"] == RELEASE


def test_without_our_program_it_is_silent_and_leaves_a_namesake_alone(home, app):
    remove_program(home)
    assert hook(home, app, "a") == ""
    namesake = fake_program(home, "claude-mem", "echo hello")
    assert hook(home, app, "a") == ""

    async def capabilities():
        server = mcp.StdioServerParameters(
            command="sh", args=[str(SCRIPTS / "mcp.sh")], env=home.env
        )
        async with mcp.Client(server) as client:
            return client.server_capabilities

    assert asyncio.run(capabilities()).tools is None
    assert namesake() == []


def test_its_hook_gives_way_to_any_other_of_ours(home, app):
    home.ask("remember", text=RULE, cwd=app)
    assert RULE in hook(home, app, "a")
    home.run("connect", "--yes", "claude-code")
    assert hook(home, app, "b") == ""
    home.run("disconnect", "--yes")
    assert RULE in hook(home, app, "c")
    by_hand = {"type": "command", "command": "claude-mem hook claude-code"}
    settings = {"hooks": {"SessionStart": [{"hooks": [by_hand]}]}}
    write(app / ".claude/settings.json", json.dumps(settings))
    assert hook(home, app, "d") == ""


def test_in_the_installers_environment_its_hook_runs_the_launcher_alone(home, app):
    home.ask("remember", text=RULE, cwd=app)
    remove_program(home)
    environment = home.path / ".local/share/claude-mem-env"
    write(environment / "bin/claude-mem", "#!/bin/sh\nexit 1").chmod(0o700)
    (environment / "bin/python").symlink_to(sys.executable)
    copy = environment / "lib/python3.11/site-packages/claude_mem/client/launcher.py"
    write(copy, Path(launcher.__file__).read_text())
    assert RULE in hook(home, app, "a")


@pytest.fixture
def claude(home, app):
    """Runs the client, with the plugin installed. Gives its output and the model's requests."""
    require_clients()
    subprocess.run(["git", "init", "-q", app], check=True, env=home.env)
    home.configure(headless_counts=True, reranker_model="")

    def run(*arguments, replies=()):
        model = [sys.executable, mock_model.__file__, str(PORT), json.dumps(replies)]
        done = subprocess.run(
            [*ISOLATED, *model, PROGRAMS / "claude", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            cwd=app,
            env=home.env | ENVIRONMENT | WAIT_FOR_MCP,
        )
        assert done.returncode == 0, done.stderr
        return done.stderr, [json.dumps(request) for request in json.loads(done.stdout)]

    marketplace = home.path / "clone"
    for folder in (".claude-plugin", "plugin"):
        shutil.copytree(ROOT / folder, marketplace / folder)
    run("plugin", "marketplace", "add", marketplace)
    run("plugin", "install", PLUGIN)
    return run


def test_the_client_accepts_it_and_without_our_program_nothing_fails(home, claude):
    for folder in (ROOT, ROOT / "plugin"):
        claude("plugin", "validate", "--strict", folder)
    remove_program(home)
    output, [request] = claude(*STREAM, "-p", "/memd:handoff", replies=["Hello."])
    hooks = events(output, "hook_response")
    assert {(one["exit_code"], one["output"]) for one in hooks} == {(0, "")}
    [start] = events(output, "init")
    assert [server["status"] for server in start["mcp_servers"]] == ["connected"]
    assert "claude-mem is not installed" in request and TOOL + "get_memory" not in request


def test_its_commands_remember_recall_and_hand_off(home, app, claude):
    home.converse(app, "Which font do badges have?", "Badges are printed in Garamond.", days_ago=2)
    home.converse(app, "Port the importer to Rust.", "The parser is ported.", days_ago=1)
    home.sync()
    _, [request] = claude("-p", "/memd:handoff", replies=["The parser is done."])
    handoff = request.partition("Above is where")[0].rpartition("<claude-mem>")[2]
    assert "Port the importer to Rust" in handoff and "The parser is ported" in handoff

    words = 'We decided to quote "$(touch run)" and `touch run` in the manual.'
    save = [TOOL + "save_memory", {"content": words}]
    _, [request, _] = claude("-p", f"/memd:remember {words}", replies=[save, "Saved."])
    assert json.dumps(f"remembered:\n\n{words}\n")[1:-1] in request
    assert not (app / "run").exists()
    home.sync()
    memories = home.ask("list", cwd=app)["memories"]
    assert [one["text"] for one in memories if one["type"] != "summary"] == [words]

    search = [TOOL + "get_memory", {"query": "font of the badges"}]
    _, [first, second] = claude("-p", "/memd:recall the font", replies=[search, "Garamond."])
    assert second.count("Garamond") > first.count("Garamond")


def test_alone_or_beside_connect_all_comes_once(home, app, claude):
    home.ask("remember", text=RULE, cwd=app)
    home.converse(app, "Why was the nightly backup slow?", "The backup was slow due to gzip -9.")
    home.sync()

    def check_turn():
        output, [request] = claude(
            *STREAM, "-p", "Why was the nightly backup slow?", replies=["I see."]
        )
        spoke = [one["hook_event"] for one in events(output, "hook_response") if one["stdout"]]
        assert spoke == ["SessionStart", "UserPromptSubmit"]
        assert request.count(RULE) == request.count("gzip -9") == 1
        [start] = events(output, "init")
        assert sum(tool.endswith("__get_memory") for tool in start["tools"]) == 1

    check_turn()
    checks = json.loads(home.run("doctor", "--json", check=False).stdout)["checks"]
    assert [one["state"] for one in checks if one["check"] == "claude-code"] == ["ok", "ok"]
    home.run("connect", "--yes", "claude-code")
    check_turn()


def test_a_failed_command_gets_its_cure(home, claude):
    wrong, right = "git status --terse", "git status --short"
    mended = [["shell", wrong], ["shell", right], "The tree is clean."]
    claude("--allowedTools", "Bash", "-p", "Is anything uncommitted?", replies=mended)
    home.sync()
    home.configure(headless_counts=True, brief=False, recall_on_prompt=False)
    again = [["shell", f"{wrong} ."], "I see."]
    _, [first, second] = claude("--allowedTools", "Bash", "-p", "Tidy up", replies=again)
    assert right not in first and f"What worked: `{right}`" in second
