import contextlib
import gzip
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from claude_mem.client.errors import MemError
from claude_mem.daemon.store.backups import Backups
from tests.helpers import eventually, files_holding, found, memories, refusal, said, statuses

VERSION_1 = Path(__file__).with_name("store-v1.db.gz")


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


def test_a_database_from_a_newer_release_is_refused_untouched(home):
    home.sync()
    home.stop()
    with contextlib.closing(sqlite3.connect(database := home.ours / "memory.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = database.read_bytes()
    assert "newer claude-mem" in home.run("status", check=False).stderr
    assert database.read_bytes() == before


def test_backups_are_bounded(tmp_path):
    backups = Backups(tmp_path)
    database = backups.open_database()
    for _ in range(5):
        backups.make(database, keep=2)
    assert len(list((tmp_path / "backups").iterdir())) == 2


def test_a_version_1_store_opens_whole(home):
    home.configure(archive_after_days=36_500)
    (home.ours / "memory.db").write_bytes(gzip.decompress(VERSION_1.read_bytes()))
    status = home.sync()
    assert (status["sessions"], status["messages"]) == (2, 5)
    assert statuses(home) == {
        "We use MySQL.": "superseded",
        "We switched to PostgreSQL.": "active",
        "图片导出格式统一用 WebP。": "active",
        "8080": "active",
    }
    assert home.ask("get", key="port")["pinned"]
    assert "WebP" in found(home, "image format", "/src/shop")[0]


@pytest.fixture
def small_disk(home):
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", home.ours]).returncode
    ):
        pytest.skip("mounting a small disk takes root")
    yield
    home.stop()
    subprocess.run(["umount", home.ours], check=True)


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
