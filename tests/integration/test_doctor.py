import json
import sys

import pytest

from claude_mem.client.doctor.daemon import check_queue
from tests.integration.support import fake_program, write


def examine(home):
    done = home.run("doctor", "--json", check=False)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    assert all(one["remedy"] for one in report["checks"] if one["state"] != "ok")
    assert home.path.name not in done.stdout
    found = {"ok": {}, "advice": {}, "problem": {}}
    for one in report["checks"]:
        found[one["state"]].setdefault(one["check"], []).append(one["detail"])
    return found


def test_a_working_installation_has_advice_at_most_and_is_safe_to_paste(home, app):
    home.converse(app, "We decided to call it Heron.", "Understood.")
    home.sync()
    found = examine(home)
    assert found["advice"].keys() == {"service", "claude-code"} and not found["problem"]
    assert {"config", "daemon", "queue", "model", "sqlite", "database", "folders"} <= found[
        "ok"
    ].keys()
    report = home.run("doctor").stdout
    assert "~/.claude/projects" in report and "Heron" not in report

    home.run("connect", "--yes", "claude-code", "codex")
    found = examine(home)
    assert found["ok"]["claude-code"] == ["hooks: connected", "MCP server: connected"]
    assert found["advice"]["codex"] == ["hooks: not trusted yet"]
    with (home.path / ".codex/config.toml").open("a") as config:
        for event in (
            "session_start",
            "user_prompt_submit",
            "stop",
            "pre_compact",
            "session_end",
            "post_tool_use",
        ):
            config.write(f'[hooks.state."{home.path}/.codex/hooks.json:{event}:0:0"]\n')
    assert "codex" not in examine(home)["advice"]


@pytest.mark.skipif(sys.platform != "linux", reason="the command picks systemd on Linux")
def test_broken_entries_are_problems_and_their_remedies_work(home):
    fake_program(home, "systemctl")
    home.sync()
    home.run("connect", "--yes", "claude-code", "gemini")
    home.run("service", "install", "--yes")
    for name in (
        ".claude/settings.json",
        ".claude.json",
        ".config/systemd/user/claude-mem.service",
    ):
        path = home.path / name
        path.write_text(path.read_text().replace(sys.executable, "/gone/python"))
    gemini = home.path / ".gemini/settings.json"
    gemini.write_text(gemini.read_text().replace("daemon.sock", "other.sock"))
    problems = examine(home)["problem"]
    assert {check: len(details) for check, details in problems.items()} == {
        "service": 1,
        "claude-code": 2,
        "gemini": 1,
    }
    home.run("connect", "--yes")
    home.run("service", "install", "--yes")
    assert not examine(home)["problem"]

    fake_program(home, "systemctl", "exit 3")
    home.configure(watch_folders=["~/nowhere"], embedding_model=str(home.path / "no-model"))
    home.ask("sync")
    assert {"service", "folders", "model"} <= examine(home)["problem"].keys()


def test_it_reports_when_the_daemon_cannot_run(home):
    write(home.path / ".cursor/mcp.json", "{")
    home.configure(max_itemz=3)
    problems = examine(home)["problem"]
    assert "max_itemz" in problems["config"][0] and "~/.cursor/mcp.json" in problems["cursor"][0]
    home.configure()
    write(home.paths.logs, "a file in the folder's place")
    assert "~/mem/logs" in examine(home)["problem"]["daemon"][0]


@pytest.mark.parametrize(
    ("jobs", "failed", "state"),
    [({}, 0, "ok"), ({"embedder": 1}, 0, "ok"), ({"extract": 4}, 0, "problem"), ({}, 1, "problem")],
)
def test_a_long_silent_queue_is_a_problem_if_work_waits(jobs, failed, state):
    status = {"jobs": jobs, "pending": sum(jobs.values()), "failed": failed}
    assert check_queue(status | {"last_job": "2020-01-01T00:00:00+00:00"}).state == state


def test_ignore_lines_that_cannot_work_are_named(home, app):
    home.converse(app, "A conversation")
    write(home.path / ".claude-memignore", "~/src/app/docs/\n$WORK/nda/\n~/src/other\n")
    write(app / ".claude-memignore", "# nothing yet\n")
    home.project("other")
    home.sync()
    found = examine(home)
    assert list(found["problem"]) == ["ignore"]
    assert "line 2 ($WORK/nda/): $WORK is not expanded" in found["problem"]["ignore"][0]
    unmatched, empty = found["advice"]["ignore"]
    assert "line 1 (~/src/app/docs/): it matches no" in unmatched
    assert empty.startswith("~/src/app/.claude-memignore: it has no rule")


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ("sqlite3.sqlite_version_info = (3, 31, 1)", "3.35 or later"),
        (
            "class Bare(sqlite3.Connection):\n"
            "    execute = lambda db, sql: db.cursor().execute('SELECT 1 WHERE 0')\n"
            "sqlite3.connect = Bare",
            "without FTS5",
        ),
    ],
)
def test_an_sqlite_that_will_not_do_is_named(home, change, told):
    write(home.path / "other-sqlite/sitecustomize.py", f"import sqlite3\n{change}\n")
    home.env["PYTHONPATH"] = str(home.path / "other-sqlite")
    assert told in examine(home)["problem"]["daemon"][0]
