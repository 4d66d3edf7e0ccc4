import json
import os
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import crash
from benchmarks.harness import COMMAND, Home
from claude_mem.client import connection
from tests.helpers import eventually, found, hook, injected, refusal

linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
START = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/"})


def processes_of(home):
    def environment(pid):
        try:
            return Path(f"/proc/{pid}/environ").read_bytes()
        except OSError:
            return b""

    mark = f"CLAUDE_MEM_HOME={home.ours}\0".encode()
    return [int(pid) for pid in os.listdir("/proc") if pid.isdigit() and mark in environment(pid)]


def test_init_is_safe_to_repeat_and_ends_on_the_users_own_history(home, app):
    home.converse(app, "We decided to use Redis for the cache.", days_ago=1)
    first = home.run("init").stdout
    home.paths.config.write_text(edited := home.paths.config.read_text() + "receipt = false\n")
    assert home.run("init").stdout == first
    assert "Redis" in first and "claude-mem search" in first
    assert home.paths.config.read_text() == edited


def test_the_foreground_daemon_is_alone_and_stops_cleanly(home):
    with subprocess.Popen(
        [COMMAND, "daemon", "run"], env=home.env, stderr=subprocess.PIPE
    ) as daemon:
        eventually(home.paths.socket.exists)
        assert "already running" in home.run("daemon", "run", check=False).stderr
        assert home.pid() == daemon.pid
        daemon.terminate()
        assert daemon.wait() == 0
    assert not home.paths.socket.exists()
    assert "stopped" in home.run("logs").stdout


@linux
def test_30_session_starts_at_once_leave_one_daemon(home):
    env = home.env | {"PATH": "/nowhere"}
    hooks = [
        subprocess.Popen([COMMAND, "hook", "claude-code"], env=env, stdin=subprocess.PIPE)
        for _ in range(30)
    ]
    for one in hooks:
        one.stdin.write(START.encode())
        one.stdin.close()
    assert [one.wait() for one in hooks] == [0] * 30
    pid = home.sync()["pid"]
    eventually(lambda: set(processes_of(home)) <= {pid})  # a forked one is not among them


def test_a_hook_exits_0_in_silence_whatever_happens(home):
    def silent(*arguments, stdin=START):
        done = home.run("hook", *arguments, stdin=stdin)
        return (done.stdout, done.stderr) == ("", "")

    with socket.socket(socket.AF_UNIX) as deaf:
        deaf.bind(str(home.paths.socket))
        deaf.listen()
        assert silent("claude-code")
    home.paths.config.write_text("brief = ")
    assert silent("claude-code")  # a stale socket, and a daemon that cannot start
    home.configure()
    home.run("daemon", "start")  # waits for one that a hook has started
    for stdin in (
        "",
        "{",
        "[]",
        "[" * 100_000,
        '{"hook_event_name": 3}',
        START.replace('"/"', '"\\u0000"'),
    ):
        assert silent("claude-code", stdin=stdin)
    assert silent() and silent("--what") and silent("emacs")
    if sys.platform == "linux":  # or a daemon that a hook started could outlive this home
        eventually(lambda: set(processes_of(home)) <= {home.pid()})


def test_20_kills_leave_the_rows_of_a_clean_run(models):
    expected, left, cut_short = crash.run(kills=20, seed=1)
    assert left == expected
    assert cut_short.total() and len(left["memories"]) > 20


def test_kills_during_an_upgrade_leave_the_rows_of_a_clean_one(models):
    expected, left, _ = crash.run_upgrade(kills=5, seed=1)
    assert left == expected and len(left["memories"]) >= 20  # as many as release 1.0 left


def test_an_older_daemon_is_replaced(home):
    old = home.sync()["pid"]
    assert (
        connection.exchange({"op": "status", "release": "99.0"}, home.paths, start=False)["error"][
            "code"
        ]
        == "outdated"
    )
    newer_client = (
        "from claude_mem.client import connection as c, lifecycle as l; c.RELEASE = '99.0'\n"
        "c.exchange({'op': 'status'}, c.Paths.find())"
    )
    subprocess.run([sys.executable, "-c", newer_client], env=home.env, check=True)
    assert home.pid() not in (old, None)


def test_a_wrong_config_names_the_file_and_the_key(home):
    for running in (False, True):
        for text, key in (
            ("max_token = 5", "`max_tokens`"),
            ('brief = "yes"', "`brief`"),
            ("[llm]\nmodel = 1", "`llm.model`"),
        ):
            home.paths.config.write_text(text)
            error = home.run("status", check=False).stderr
            assert str(home.paths.config) in error and key in error
        assert bool(home.pid()) == running
        home.paths.config.write_bytes(b"\xef\xbb\xbfmax_items = 3\r\n")
        home.run("status")


def test_without_a_model_keywords_work_and_status_says_why(home, app):
    home.configure(embedding_model=str(home.path / "no-model"))
    home.converse(
        app,
        "We decided that exports are streamed.",
        "The invoices are rendered by weasyprint.",
        days_ago=1,
    )
    home.run("remember", "We use MySQL for the database.", cwd=app)
    home.run("remember", "We switched the database to PostgreSQL.", cwd=app)
    done = home.run("sync", check=False)
    assert done.returncode == 1 and "embed (" in done.stderr
    assert "no such folder" in home.run("status").stdout
    assert "weasyprint" in found(home, "invoices", app)[0]
    assert "weasyprint" in injected(home, "How are invoices rendered?", app)
    assert injected(home, "How are invoices taxed in Norway?", app) == ""
    home.configure()
    assert home.sync()["problems"] == []
    assert "MySQL" not in injected(home, None, app)


@linux
def test_the_daemon_has_no_torch_no_tcp_port_and_private_files_under_any_umask(models):
    with Home() as home:
        del home.env["CLAUDE_MEM_HOME"]
        home.converse(home.project(), "We use MySQL for the database.")
        subprocess.run([COMMAND, "init"], env=home.env, umask=0, check=True, capture_output=True)
        try:
            home.run("search", "database", "--all")
            pid = json.loads(home.run("status", "--json").stdout)["pid"]
            assert "libtorch" not in Path(f"/proc/{pid}/maps").read_text()
            sockets = {
                os.readlink(file) for file in Path(f"/proc/{pid}/fd").iterdir() if file.exists()
            }
            inodes = [
                line.split()[9]
                for table in Path("/proc/net").glob("tcp*")
                for line in table.read_text().splitlines()
            ]
            assert not sockets & {f"socket:[{inode}]" for inode in inodes}
            ours = [file for top in (".config", ".local") for file in (home.path / top).rglob("*")]
            assert {(file.is_dir(), stat.S_IMODE(file.stat().st_mode)) for file in ours} == {
                (True, 0o700),
                (False, 0o600),
            }
        finally:
            home.run("daemon", "stop")


def test_a_home_too_deep_for_a_socket_still_works(home):
    home.env["CLAUDE_MEM_HOME"] = str(home.path / ("deep " * 30))
    try:
        home.run("remember", "It works down here")
        assert "down here" in str(hook(home, "SessionStart", home.path))
    finally:
        home.run("daemon", "stop")


def test_a_daemon_whose_socket_was_deleted_makes_a_new_one(home):
    home.sync()
    home.paths.socket.unlink()
    assert eventually(home.paths.socket.exists) and home.sync()["done"]


def test_a_stopped_daemon_is_started_by_the_next_command(home):
    os.kill(old := home.sync()["pid"], signal.SIGKILL)
    eventually(lambda: home.pid() is None)
    assert json.loads(home.run("status", "--json").stdout)["pid"] != old
    assert refusal(home, "nothing").code == "unknown_op"
