import json
import tomllib

import pytest

from claude_mem.client.commands.pipes import HOOK_CLIENTS
from claude_mem.client.doctor.installation import check_assistants
from claude_mem.client.install import hook_command
from claude_mem.client.install.assistants import NAMES
from claude_mem.client.paths import Paths
from claude_mem.daemon.server.hooks.clients import CLIENTS
from tests.integration.support import at_terminal, fake_program, snapshot, write

THEIR_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 'hi"}]}
LIVED_IN = {
    ".claude/settings.json": json.dumps(
        {"hooks": {"SessionStart": [THEIR_HOOK], "Stop": []}, "model": "opus"}, indent="\t"
    ),
    ".claude.json": '{"token":"hunter2-\\u00e9","ratio":1.50,"mcpServers":{}}',
    ".codex/hooks.json": "",
    ".codex/config.toml": '# mine\nmodel = "o"\n\n[mcp_servers.docs]\ncommand = "d" # why',
    ".gemini/settings.json": '\ufeff{\r\n  // mine\r\n  "url": "http://x" // last\r\n}\r\n',
    ".cursor/mcp.json": '{ "mcpServers": { /* none yet */ } }\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "./mine.sh"}]}}',
    ".copilot/mcp-config.json": "{}",
}


def read(path):
    return json.loads(path.read_text())


def test_connecting_twice_and_disconnecting_leaves_every_byte(home):
    for name, text in LIVED_IN.items():
        write(home.path / name, text).chmod(0o640)
    link, dotfile = home.path / ".claude/settings.json", home.path / "dotfile.json"
    link.rename(dotfile)
    link.symlink_to("../dotfile.json")
    before = snapshot(home)

    shown = home.run("connect", "--yes").stdout
    connected = snapshot(home)
    assert "/hooks" in shown and "Claude Desktop" not in shown
    for name in LIVED_IN:
        assert connected[name][0] == before[name][0]
        assert b"claude_mem.client" in connected[name][1] or b"launcher.py" in connected[name][1]
    assert read(dotfile)["hooks"]["SessionStart"][0] == THEIR_HOOK
    assert b'"http://x", // last\r\n' in connected[".gemini/settings.json"][1]
    assert "hunter2" not in shown + (home.ours / "installed.json").read_text()

    assert "connected already" in home.run("connect").stdout
    assert snapshot(home) == connected
    home.run("disconnect", "--yes")
    assert snapshot(home) == before
    assert not (home.ours / "installed.json").exists()


def test_named_clients_are_connected_from_nothing_and_leave_nothing(at_home):
    home, before = at_home, snapshot(at_home)
    assert "No assistant was found" in home.run("connect").stdout
    home.run("connect", "--yes", *NAMES)
    for client, name in {
        "claude-code": ".claude/settings.json",
        "codex": ".codex/hooks.json",
        "gemini": ".gemini/settings.json",
    }.items():
        hooks = read(home.path / name)["hooks"]
        assert hooks.keys() == CLIENTS[client].moments.keys()
        commands = {groups[0]["hooks"][0]["command"] for groups in hooks.values()}
        assert commands == {hook_command(client, Paths.find())}
        assert (home.path / name).stat().st_mode & 0o777 == 0o600
    for client, name in {
        "cursor": ".cursor/hooks.json",
        "copilot": ".copilot/hooks/claude-mem.json",
    }.items():
        settings = read(home.path / name)
        assert settings["version"] == 1
        assert settings["hooks"].keys() == CLIENTS[client].moments.keys()
        commands = {handler["command"] for (handler,) in settings["hooks"].values()}
        assert commands == {hook_command(client, Paths.find())}
    assert set(HOOK_CLIENTS) == CLIENTS.keys()
    home.run("disconnect", "--yes", "codex")
    assert (home.path / ".claude.json").exists() and not (home.path / ".codex").exists()
    home.run("disconnect", "--yes")
    assert snapshot(home) == before


def test_later_edits_survive_an_update_and_a_disconnect(home):
    home.run("connect", "--yes", "gemini")
    path = home.path / ".gemini/settings.json"
    settings, theirs = read(path), {"type": "command", "command": "theirs"}
    settings["hooks"]["AfterAgent"][0]["hooks"].append(theirs)
    settings["mcpServers"]["claude-mem"]["trust"] = True
    settings["mcpServers"]["docs"] = {"command": "d"}
    write(path, json.dumps(settings | {"theme": "dark"}, indent=4))

    home.env["HF_HOME"] = "/moved"
    home.run("connect", "--yes", "gemini")
    assert path.read_text().count("HF_HOME=/moved") == path.read_text().count("launcher.py") == 6
    server = read(path)["mcpServers"]["claude-mem"]
    assert server["trust"] and server["env"]["HF_HOME"] == "/moved"

    home.run("disconnect", "--yes")
    assert read(path) == {
        "hooks": {"AfterAgent": [{"hooks": [theirs]}]},
        "mcpServers": {"docs": {"command": "d"}},
        "theme": "dark",
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".claude/settings.json", b'{"model": '),
        (".claude/settings.json", b"{} // Claude Code allows none"),
        (".claude/settings.json", b'{"hooks": {"Stop": "x"}}'),
        (".claude.json", b"[]"),
        (".claude.json", "{}".encode("utf-16")),
        (".claude.json", b'{"mcpServers": {"claude-mem": {"command": "other"}}}'),
        (".codex/config.toml", b"model = "),
        (".codex/config.toml", b"mcp_servers = 3"),
    ],
)
def test_a_bad_file_is_named_and_untouched_and_the_others_go_ahead(home, name, content):
    write(path := home.path / name, "").write_bytes(content)
    done = home.run("connect", "--yes", "claude-code", "codex", "cursor", check=False)
    assert done.returncode == 1
    assert str(path) in done.stderr and "Traceback" not in done.stderr
    assert path.read_bytes() == content
    assert (home.path / ".cursor/mcp.json").exists()


def test_the_users_own_entry_for_us_is_theirs(home):
    text = '{"mcpServers": {"claude-mem": {"command": "claude-mem", "args": ["mcp"]}}}'
    path = write(home.path / ".cursor/mcp.json", text)
    for command in ("connect", "disconnect"):
        home.run(command, "--yes")
        assert path.read_text() == text


def test_clients_are_found_by_their_program_and_their_variables(home):
    fake_program(home, "codex")
    (home.path / "work").mkdir()
    home.env |= {"CLAUDE_CONFIG_DIR": f"{home.path}/work", "CODEX_HOME": f"{home.path}/cx"}
    home.run("connect", "--yes")
    assert "claude-mem" in read(home.path / "work/.claude.json")["mcpServers"]
    server = tomllib.loads((home.path / "cx/config.toml").read_text())["mcp_servers"]["claude-mem"]
    assert server["env"]["CODEX_HOME"] == f"{home.path}/cx"


def test_nothing_changes_without_consent(home):
    before = snapshot(home)
    done = home.run("connect", "codex", check=False)
    assert done.returncode == 1 and "--yes" in done.stderr and "hooks.json" in done.stdout
    at_terminal(home, "connect", "codex", typing="n\n")
    assert snapshot(home) == before


def test_init_offers_the_service_and_the_connection_only_at_a_terminal(home):
    home.transcripts.mkdir(parents=True)
    before = snapshot(home)
    assert "claude-mem connect" in home.run("init").stdout
    assert snapshot(home) == before
    shown = at_terminal(
        home, "init", typing="y\ny\n"
    )  # the service fails here, which stops nothing
    assert "from every login" in shown and "Claude Code is connected" in shown


def test_doctor_asks_those_without_the_failure_hook_to_connect_again(home):
    home.run("connect", "--yes", "claude-code")
    path = home.path / ".claude/settings.json"
    settings = read(path)
    (group,) = settings["hooks"].pop("PostToolUseFailure")
    assert group["matcher"] == "Bash"
    write(path, json.dumps(settings))
    home.sync()
    assert "`claude-mem connect claude-code` again" in home.run("doctor").stdout
    home.run("connect", "--yes", "claude-code")
    assert read(path)["hooks"]["PostToolUseFailure"] == [group]


def test_opencodes_plugin_is_checked_and_renewed_and_anothers_is_left_alone(at_home):
    home, path = at_home, at_home.path / ".config/opencode/plugins/claude-mem.js"

    def findings():
        return [(one.state, one.detail) for one in check_assistants(Paths.find())]

    write(path, theirs := "export const Theirs = async () => ({});\n")
    assert "another program's" in home.run("connect", "--yes", check=False).stderr
    home.run("disconnect", "--yes")
    assert path.read_text() == theirs and findings() == [("advice", "plugin: not connected")]

    path.unlink()
    home.run("connect", "--yes")
    assert findings() == [("ok", "plugin: connected")]
    ours = path.read_text()
    write(path, ours + "// older\n")
    assert findings() == [("advice", "plugin: it is not this release's")]
    write(path, ours.replace("/client/launcher.py", "/gone/client/launcher.py"))
    assert findings() == [("problem", "plugin: the program that it runs has gone")]
    home.run("connect", "--yes")
    assert path.read_text() == ours
    home.run("disconnect", "--yes")
    assert not path.exists()
