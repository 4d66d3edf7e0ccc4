import json
import shutil
import subprocess

import pytest

from benchmarks.harness import COMMAND
from claude_mem.daemon.capture.ignore import Ignore
from tests.helpers import files_holding, found, hook, injected, memories, refusal, said

KEY = "sk-" + "ant-api03-" + "Zq7canary0Key" * 4


def by_every_way_in(home, app, text):
    """Transcripts, remember, edit, the Python API's operation, both imports and a hook."""
    home.converse(app, f"We decided on this: {text}", f"Noted that {text}", days_ago=1)
    home.run("remember", f"Remember that {text}", cwd=app, check=False)
    plain = home.ask("remember", text="A plain note", cwd=app)
    home.run("edit", plain["id"], f"An edited note: {text}", check=False)
    home.ask("record", session="api", cwd=app, prompt=f"Through the API {text}", reply=f"So {text}")
    save = {"name": "save_memory", "arguments": {"content": f"Through MCP {text}"}}
    mcp(home, app, save)
    record = {
        "record": "memory",
        "uid": "u",
        "scope": f"project:{app}",
        "type": "fact",
        "time": "2026-01-01T00:00:00Z",
    }
    (ours := home.path / "ours.jsonl").write_text(
        '{"format": "claude-mem", "version": 1}\n'
        + json.dumps(record | {"text": f"Imported {text}", "situation": text})
    )
    turn = {
        "uuid": "m",
        "sender": "human",
        "created_at": "2026-01-01T00:00:00Z",
        "text": f"On the web {text}",
    }
    (web := home.path / "conversations.json").write_text(
        json.dumps([{"uuid": "c", "chat_messages": [turn]}])
    )
    for file in (ours, web):
        home.run("import", file)
    hook(home, "UserPromptSubmit", app, prompt=f"What about {text}")
    home.sync()


def mcp(home, cwd, call):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    with subprocess.Popen(
        [COMMAND, "mcp"],
        cwd=cwd,
        env=home.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        for id, method, params in ((1, "initialize", hello), (2, "tools/call", call)):
            print(
                json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            assert "result" in json.loads(server.stdout.readline())


def test_secrets_and_private_spans_reach_no_byte_by_any_way_in(home, app):
    text = f"visible {KEY}, my password is Canary9pass! 密码是 canary8mima "
    text += "<PRIVATE>a<private>b</private>canaryspan"
    by_every_way_in(home, app, text)
    home.ask("remember", text="canary7value", key="db_password", cwd=app)
    assert len([one for one in said(home) if "visible" in one]) == 5
    assert len([one for one in memories(home) if "visible" in one["text"]]) >= 4
    assert files_holding(home, "canary") == []


def test_a_forbidden_keyword_keeps_its_whole_message_out(home, app):
    home.configure(forbidden_keywords=["Project Heron"])
    by_every_way_in(home, app, "project heron canary")
    assert files_holding(home, "canary") == []
    assert "forbidden_keywords" in refusal(home, "remember", text="PROJECT HERON").message


@pytest.mark.parametrize("erase", [["forget", "--matching", "ZEBRAcanary"], ["wipe"]])
def test_erased_text_leaves_no_byte_and_does_not_come_back(home, app, erase):
    by_every_way_in(home, app, "the codename is Zebracanary")
    home.run("export", earlier := home.path / "earlier.jsonl")
    assert any("backups" in file for file in files_holding(home, "canary"))
    home.run(*erase, "--all", "--yes")
    assert files_holding(home, "canar") == []

    for transcript in list(home.transcripts.rglob("*.jsonl")):
        transcript.with_name("fork.jsonl").write_text(
            transcript.read_text().replace(transcript.stem, "fork")
        )
    home.stop()
    for file in (earlier, home.path / "ours.jsonl", home.path / "conversations.json"):
        home.run("import", file)
    home.sync()
    assert files_holding(home, "canar") == []


def test_an_ignored_project_is_neither_captured_nor_recalled_until_it_is_let_in(home, app):
    home.converse(app, "We decided to use Redis for the cache.", days_ago=1)
    home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    home.sync()
    (app / ".claude-memignore").write_bytes(b"\xef\xbb\xbf# private\r\n*\r\n")
    home.converse(app, "Said while ignored")
    assert len(said(home)) == 1
    assert injected(home, None, app) == ""
    assert found(home, "Redis deploys", app) == []
    assert "Redis" not in str(found(home, "Redis", all=True))
    assert refusal(home, "remember", text="A note", cwd=app).code == "refused"
    (app / ".claude-memignore").unlink()
    assert len(said(home)) == 2


def test_an_ignored_sub_folder_is_left_out_of_its_projects_recall(home, app):
    (app / ".git").mkdir()
    home.converse(app / "legal", "Never mention the lawsuit.", days_ago=1)
    home.converse(app, "Never commit the lockfile.", days_ago=1)
    home.sync()
    (home.path / ".claude-memignore").write_text("legal/\n")
    assert "lockfile" in (brief := injected(home, None, app))
    assert "lawsuit" not in brief + str(found(home, "lawsuit", app)) + str(memories(home))


@pytest.mark.parametrize(
    ("where", "patterns", "hidden"),
    [
        ("src/app", "secret/", True),
        ("src/app", "/sub", False),
        ("src/app", "*\n!secret/**", False),
        ("src/app", "abc-123", True),
        ("src/app", "abc-*.jsonl", True),
        ("src/other", "*", False),
        ("", "src/app", True),
        ("", "~/src/app/", True),
        ("", "{home}/src/**", True),
        ("config", "app", True),
        ("config", "# app", False),
        ("src/app", "secret/".encode("utf-16").decode("latin-1"), True),
    ],
)
def test_ignore_files_follow_gitignore(tmp_path, monkeypatch, where, patterns, hidden):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / where).mkdir(parents=True, exist_ok=True)
    (tmp_path / where / ".claude-memignore").write_text(
        patterns.format(home=tmp_path), encoding="latin-1"
    )
    ignore = Ignore(tmp_path / "config")
    assert (
        ignore.hides(f"{tmp_path}/src/app/secret/sub", "abc-123", "/logs/abc-123.jsonl") == hidden
    )


def test_no_dependency_keeps_a_device_id_or_events_to_send_later(home, app):
    cache = home.path / "cache"
    cache.mkdir()
    (cache / "claude-mem").symlink_to(home.paths.models.parent)
    # A bare environment: onnxruntime sends nothing anyway where it sees a CI's variables.
    home.env = {name: home.env[name] for name in ("HOME", "PATH", "CLAUDE_MEM_HOME")}
    home.env["XDG_CACHE_HOME"] = str(cache)
    home.converse(app, "We use Redis for the cache", "Its entries now expire after an hour.")
    home.sync()
    assert "reranker" in home.run("search", "cache", "--explain", cwd=app).stdout
    home.stop()
    assert {path.name for path in home.path.iterdir()} == {".claude", "cache", "mem", "src"}
    assert [path.name for path in cache.iterdir()] == ["claude-mem"]


def test_everything_works_with_loopback_alone_and_nothing_tries_to_get_out(home, app):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("network namespaces are not available")
    home.converse(app, "We decided to use Redis for the cache.", days_ago=1)
    script = (
        '"$0" init && "$0" search cache --all --explain && "$0" daemon stop && cat /proc/net/snmp'
    )
    printed = subprocess.check_output(
        ["unshare", "-rn", "sh", "-c", script, COMMAND], env=home.env, text=True
    )
    names, counts = (line.split() for line in printed.splitlines() if line.startswith("Ip:"))
    tried = dict(zip(names, counts, strict=True))
    assert "Redis" in printed
    assert (tried["OutNoRoutes"], tried["OutRequests"]) == ("0", "0")
