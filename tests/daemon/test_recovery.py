import contextlib
import json
import subprocess

import pytest

from claude_mem.client.errors import MemError
from claude_mem.daemon.store.backups import Backups
from tests.daemon.support import small_disk_for
from tests.helpers import eventually, files_holding, found, memories, refusal, said, statuses


def scribble_on(database, start):
    with database.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * (database.stat().st_size - start))


@pytest.mark.parametrize("start", [0, 40_000])
def test_a_damaged_database_is_restored_and_nothing_forgotten_returns(home, app, start):
    expired = home.converse(app, "Never commit the lockfile.", days_ago=40)
    home.converse(app, "The codename is zebrahost. Rename the module.", days_ago=2)
    home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    home.sync()
    home.ask("forget", matching="zebrahost", all=True)
    expired.path.unlink()
    home.converse(app, "Said after the backup")
    before = said(home)
    home.stop()
    scribble_on(home.ours / "memory.db", start)
    assert said(home) == before
    assert "Deploys are on Tuesdays" in statuses(home)
    assert "damaged" in home.run("status").stdout
    assert list((home.ours / "damaged").iterdir())
    assert files_holding(home, "zebrahost") == []


def test_damage_under_a_running_daemon_is_mended_even_with_no_backup(home, app):
    home.configure(backups=0)
    home.converse(app, "The codename is zebrahost. Rename the module.")
    home.ask("forget", matching="zebrahost", all=True)
    home.stop()
    home.sync()
    scribble_on(home.ours / "memory.db", 8192)

    def recovered():
        with contextlib.suppress(MemError):
            home.ask("export", after="3:0")
            home.ask("search", query="module", all=True, fast=True)
            return home.ask("status")["problems"]

    assert "damaged" in eventually(recovered)[0]
    assert said(home) == ["Rename the module."]


def test_backups_are_bounded(tmp_path):
    backups = Backups(tmp_path)
    database = backups.open_database()
    for _ in range(5):
        backups.make(database, keep=2)
    assert len(list((tmp_path / "backups").iterdir())) == 2


@pytest.fixture
def small_disk(home):
    with small_disk_for(home):
        yield


def test_a_full_disk_is_reported_and_loses_nothing_acknowledged(home, app, small_disk):
    home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    home.sync()
    with contextlib.suppress(OSError):
        (filler := home.ours / "filler").write_bytes(bytes(9_000_000))
    home.converse(app, "Said while the disk was full")
    assert refusal(home, "remember", text="This does not fit", cwd=app).code == "disk_full"
    assert "disk is full" in home.run("sync", check=False).stderr
    assert found(home, "deploys", app) == ["Deploys are on Tuesdays"]
    filler.unlink()
    assert said(home) == ["Said while the disk was full"]
    assert len(memories(home)) == 1


def test_the_command_that_sets_off_a_restore_says_so_and_the_remedy_clears_it(home, app):
    def findings():
        report = json.loads(home.run("doctor", "--json", check=False).stdout)["checks"]
        return [one for one in report if "damaged" in one["detail"]]

    home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    home.sync()
    home.stop()
    scribble_on(home.ours / "memory.db", 0)
    done = home.run("list", "--json", cwd=app)
    assert "damaged" in done.stderr and "may be missing" in done.stderr
    assert len(json.loads(done.stdout)["memories"]) == 1
    assert "damaged" not in home.run("list", cwd=app).stderr
    assert "claude-mem sync" in findings()[0]["remedy"]
    home.run("sync")
    assert findings() == []


def test_new_backups_are_kept_after_the_clock_was_set_back(tmp_path):
    backups = Backups(tmp_path)
    database = backups.open_database()
    backups.make(database, keep=1)
    ahead = backups.newest_first()[0].rename(tmp_path / "backups" / f"memory-{4 * 10**18}.db")
    backups.make(database, keep=1)
    assert len(kept := backups.newest_first()) == 1 and kept != [ahead]


def test_every_command_says_that_the_data_folder_is_read_only(home, app, small_disk):
    home.ask("remember", text="Deploys are on Tuesdays", cwd=app)
    home.stop()
    subprocess.run(["mount", "-o", "remount,ro", home.ours], check=True)
    for command in ("list", "search x", "remember x", "status", "sync", "export", "init", "doctor"):
        done = home.run(*command.split(), cwd=app, check=False)
        assert done.returncode == 1, command
        assert "is read-only" in (told := done.stdout + done.stderr), command
        assert "Errno" not in told and "Traceback" not in told, command
    assert home.run("hook", "claude-code", stdin="{}").stdout == ""
