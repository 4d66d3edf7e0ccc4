import json
import shutil
import subprocess
import unicodedata

import pytest

from benchmarks.harness import COMMAND
from claude_mem.daemon.capture.ignore import Ignore
from tests.helpers import (
    eventually,
    files_holding,
    found,
    git,
    hook,
    injected,
    memories,
    refusal,
    repository,
    said,
)

KEY = "sk-" + "ant-api03-" + "Zq7canary0Key" * 4


def by_every_way_in(home, app, text):
    """Transcripts, remember, edit, the Python API's operation, both imports and a hook."""
    home.converse(app, f"We decided on this: {text}", f"Noted that {text}", days_ago=1)
    # In one project, these sentences would be merged as repeats.
    home.run("remember", f"Remember that {text}", cwd=home.project("by-hand"), check=False)
    plain = home.ask("remember", text="A plain note", cwd=app)
    home.run("edit", plain["id"], f"An edited note: {text}", check=False)
    home.ask("record", session="api", cwd=app, prompt=f"Through the API {text}", reply=f"So {text}")
    save = {"name": "save_memory", "arguments": {"content": f"Through MCP {text}"}}
    mcp(home, home.project("by-mcp"), save)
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


@pytest.mark.parametrize(
    ("where", "line"),
    [
        ("", "~/src/work/nda/"),
        ("", "src/work"),
        ("", "~/src/*/nda/**"),
        ("", "$HOME/src/work/"),
        ("", "${HOME}/src/work/nda"),
        ("", "./src/work/"),
        ("", '"~/src/work/nda/"'),
        ("", "'{home}/src/work'  # a client's"),
        ("", "  nda/\t"),
        ("", "~\\src\\work\\"),
        ("", "~//src/work"),
        ("", unicodedata.normalize("NFC", "Müller/")),
        ("", unicodedata.normalize("NFD", "Café/")),
        ("", unicodedata.normalize("NFC", "~/src/work/nda/Müller")),
        ("disk/nda", ""),
        ("disk/nda", "."),
        ("disk/nda", "./"),
        ("disk/nda", "* # all of it"),
        ("disk", "./nda/"),
        ("disk", "{home}/disk/nda"),
        ("disk", "~/src/work/nda"),
    ],
)
def test_a_line_is_honoured_as_it_was_meant(tmp_path, monkeypatch, where, line):
    monkeypatch.setenv("HOME", str(tmp_path))
    private = tmp_path / "disk/nda" / unicodedata.normalize("NFD", "Müller") / "Café"
    for folder in (private, public := tmp_path / "src/open"):
        folder.mkdir(parents=True)
    (tmp_path / "src/work").symlink_to(tmp_path / "disk")
    text = line.replace("{home}", str(tmp_path))
    (tmp_path / where / ".claude-memignore").write_text(text, encoding="utf-8")
    ignore = Ignore(tmp_path / "config")
    assert (ignore.hides(str(private)), ignore.hides(str(public))) == (True, False)
    assert not [problem for problem in ignore.problems() if str(tmp_path) in problem]


def test_the_worktrees_of_an_ignored_repository_are_ignored(home, app):
    git("worktree", "add", branch := home.path / "elsewhere", cwd=repository(app))
    (app / ".claude-memignore").write_text("*\n")
    home.converse(branch, "Said in a worktree")
    assert said(home) == []


def test_a_command_shows_what_is_ignored_and_why(home, app):
    nda = home.project("nda")
    home.converse(nda, "Kept out")
    (home.path / ".claude-memignore").write_text("# clients\n~/src/nda\n~/src/ndaa\n$WORK/x\n")
    assert said(home) == []
    shown = json.loads(home.run("ignored", "--json", cwd=app).stdout)
    assert not shown["here"]["ignored"]
    assert [
        (one["line"], one["folders"], one["sessions"], bool(one["advice"]), bool(one["problem"]))
        for one in shown["rules"]
    ] == [(2, [str(nda)], 1, False, False), (3, [], 0, True, False), (4, [], 0, False, True)]
    printed = home.run("ignored", cwd=nda).stdout
    assert f"{nda} is ignored by {home.path}/.claude-memignore, line 2" in printed


def test_capture_waits_while_the_config_cannot_be_read(home, app):
    home.sync()
    home.paths.config.write_text('forbidden_keywords = ["Heron"\n')
    home.converse(app, "Heron canary", "Harmless")
    eventually(lambda: "capture is blocked" in home.paths.log.read_text())
    assert files_holding(home, "canary") == []
    home.configure(forbidden_keywords=["Heron"])
    assert said(home) == ["Harmless"]


def test_a_forbidden_chinese_keyword_is_refused_in_an_ascii_locale(home):
    home.configure(forbidden_keywords=["苍鹭"])
    home.env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    folder = home.project("项目")
    (home.path / ".claude-memignore").write_text("~/src/Müller\n", encoding="utf-8")
    for text, stdin in (("苍鹭 canary", ""), ("-", "苍鹭 canary")):
        done = home.run("remember", text, stdin=stdin, cwd=folder, check=False)
        assert "forbidden_keywords" in done.stderr
    home.run("remember", "周二发布", cwd=folder)
    assert [(one["text"], one["scope"]) for one in memories(home)] == [
        ("周二发布", f"project:{folder}")
    ]


def test_no_dependency_keeps_a_device_id_or_events_to_send_later(home, app):
    cache = home.path / "cache"
    cache.mkdir()
    (cache / "claude-mem").symlink_to(home.paths.models.parent)
    # A bare environment: onnxruntime sends nothing anyway where it sees a CI's variables.
    home.env = {name: home.env[name] for name in ("HOME", "PATH", "CLAUDE_MEM_HOME")}
    home.env["XDG_CACHE_HOME"] = str(cache)
    home.run("daemon", "start")  # not forked, so that its imports see this environment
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
