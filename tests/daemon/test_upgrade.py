"""A store, an export and tombstones that release 1.0 itself wrote."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from benchmarks import version_1
from benchmarks.forking import QuickHome
from claude_mem.daemon.store import migrations
from claude_mem.daemon.store.backups import Backups
from tests.daemon.support import passages, small_disk_for, summaries, the_memory
from tests.daemon.test_llm import llm, prompts  # noqa: F401
from tests.daemon.version_1.surface import offered
from tests.helpers import exported, files_holding, found, injected, memories, said, statuses

SHOP = "/src/shop"
FORGOTTEN = ("zebrahost", "ibis", "quokka")
MOVED = "feed is rebuilt"  # in the summary of a conversation that is now two parts
EXPORT = version_1.FILES / "export.jsonl"
CURATED = ("text", "type", "status", "origin", "pinned", "key", "tags", "scope", "changed")


def query(database, sql):
    with contextlib.closing(sqlite3.connect(database)) as db:
        return db.execute(sql).fetchall()


def dump(database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        return list(db.iterdump()), db.execute("PRAGMA user_version").fetchone()


def of_version_1(record):
    records = map(json.loads, EXPORT.read_text(encoding="utf-8").splitlines())
    return [one for one in records if one.get("record") == record]


@pytest.fixture(scope="module", params=["store", "export"])
def upgraded(request, models):
    """With the transcripts that still exist. Its tests only read."""
    with QuickHome() as home:
        if request.param == "store":
            version_1.install(home)
        else:
            home.configure(**version_1.CONFIG)
            home.run("import", EXPORT)
            shutil.copytree(version_1.FILES / "transcripts", home.transcripts / "shop")
        home.sync()
        yield home


def test_every_command_flag_key_tool_and_field_is_still_offered(home):
    then = (version_1.FILES / "surface.txt").read_text().splitlines()
    assert set(then) - offered(home) == set()


def test_every_message_and_memory_is_still_there(upgraded):
    assert {one["text"] for one in of_version_1("message")} <= set(said(upgraded))
    uids = {one["uid"] for one in exported(upgraded, "memory")}
    assert {one["uid"] for one in of_version_1("memory") if MOVED not in one["text"]} <= uids
    assert "WebP" in found(upgraded, "image format", SHOP)[0]  # its transcript is gone
    assert upgraded.ask("get", key="port", cwd=SHOP)["text"] == "9090"


def test_what_is_found_again_is_the_same_memory(upgraded):
    now = {one["uid"]: one for one in exported(upgraded, "memory")}
    for words in ("MySQL", "PostgreSQL", "Vitest", "WebP"):
        (old,) = (
            one
            for one in of_version_1("memory")
            if words in one["text"] and one["sources"] and one["type"] != "summary"
        )
        new = now[old["uid"]]
        assert (new["status"], new["superseded_by"]) == (old["status"], old["superseded_by"])
        assert new["quotes"] and the_memory(upgraded, words)["text"] == new["text"]


def test_what_a_person_saved_edited_pinned_or_restored_is_untouched(upgraded):
    now = {one["uid"]: one for one in exported(upgraded, "memory")}
    curated = [one for one in of_version_1("memory") if one["changed"]]
    assert len(curated) == 6
    for old in curated:
        assert [now[old["uid"]][field] for field in CURATED] == [old[field] for field in CURATED]
    assert not [text for text in statuses(upgraded) if "Redis" in text]
    assert [the_memory(upgraded, words)["status"] for words in ("Jest", "Fridays")] == [
        "active"
    ] * 2


def test_an_edit_of_then_retires_its_old_wording(upgraded):
    (passage,) = passages(upgraded, "Redis")
    assert passage["superseded_by"] == the_memory(upgraded, "Sessions")["id"]


def test_a_scripts_rule_is_archived_and_the_one_that_it_displaced_holds_again(upgraded):
    assert the_memory(upgraded, "English")["status"] == "archived"
    assert the_memory(upgraded, "German")["status"] == "active"
    assert "English" not in injected(upgraded, None, SHOP, dry_run=True)


def test_the_work_is_read_from_the_transcripts_that_are_left(upgraded):
    assert the_memory(upgraded, "python3 gen.py")["origin"] == "work"
    assert "make check" in [one["target"] for one in exported(upgraded, "action")]


def test_what_was_forgotten_stays_gone_also_where_it_had_not_been_read(upgraded):
    assert [word for word in FORGOTTEN if files_holding(upgraded, word)] == []
    assert "wiped" not in [one["id"] for one in exported(upgraded, "session")]


def test_what_an_llm_answered_is_kept(upgraded):
    assert the_memory(upgraded, "blue template")["status"] == "active"
    assert "The invoices were styled with the blue template." in [
        one["text"] for one in summaries(upgraded) if one["status"] == "active"
    ]


def test_ids_are_kept(home):
    version_1.install(home)
    before = query(
        home.ours / "memory.db", f"SELECT id, uid FROM memories WHERE text NOT LIKE '%{MOVED}%'"
    )
    home.sync()
    assert set(before) <= set(query(home.ours / "memory.db", "SELECT id, uid FROM memories"))


@pytest.mark.parametrize("brought_by", ["store", "export"])
def test_what_an_llm_was_shown_is_not_sent_again(home, llm, brought_by):  # noqa: F811
    if brought_by == "store":
        version_1.install(home)
    home.configure(**version_1.CONFIG, **llm.config)
    if brought_by == "export":
        home.run("import", EXPORT)
    home.converse(SHOP, "Always squash before you merge.", days_ago=1)
    home.sync()
    sent = [prompt for request in llm.requests for prompt in prompts(request)]
    assert "Always squash before you merge." in sent
    assert not [prompt for prompt in sent if "invoices" in prompt]


@pytest.mark.parametrize("brought_by", ["store", "export"])
def test_a_memory_edited_then_is_forgotten_by_its_own_sentence(home, brought_by):
    if brought_by == "store":
        version_1.install(home, transcripts=False)
    else:
        home.run("import", EXPORT)
    (edited,) = (one for one in memories(home) if one["text"].startswith("Sessions live"))
    home.ask("forget", ids=[edited["id"]])  # whether or not it has been derived again yet
    assert "The billing cron runs on the Osprey host." in said(home)
    assert files_holding(home, "Redis") == []


def test_history_changes_nothing_that_a_person_saved_and_loses_the_secrets_that_were_missed(home):
    version_1.install(home, transcripts=False)
    secret = "Always log in with sqlplus scott/Tr0ub4dor9x@//db.example.com/orders."
    with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db, db:
        # A change that release 1.0 missed, to a memory that the user had pinned.
        db.execute(
            "UPDATE memories SET status = 'active', superseded_by = NULL, pinned = 1 "
            "WHERE text = 'We use MySQL.'"
        )
        for table in ("messages", "memories"):
            db.execute(f"UPDATE {table} SET text = ? WHERE text LIKE '%WebP%'", [secret])
    assert the_memory(home, "MySQL")["status"] == "active"
    assert "sqlplus" in (stored := json.dumps(exported(home))) and "Tr0ub4dor9x" not in stored


def test_a_backup_comes_first_and_erasure_reaches_it(home):
    version_1.install(home, transcripts=False)
    before = dump(home.ours / "memory.db")
    home.sync()
    (backup,) = (home.ours / "backups").glob("*before-upgrade*")
    assert dump(backup) == before
    home.ask("forget", matching="Fridays", all=True)
    assert files_holding(home, "Fridays") == []


def test_a_backup_of_then_is_restored_and_upgraded(home):
    version_1.install(home, transcripts=False)
    (home.ours / "backups").mkdir()
    (home.ours / "memory.db").rename(home.ours / "backups/memory-1.db")
    assert home.ask("get", key="port", cwd=SHOP)["text"] == "9090"


def test_a_step_that_fails_leaves_the_old_store_and_one_backup(home, monkeypatch):
    version_1.install(home, transcripts=False)
    before = dump(home.ours / "memory.db")
    (step := home.path / "0002_z_fault.sql").write_text("DELETE FROM scopes;\n")
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, step])
    for _ in range(2):
        with pytest.raises(sqlite3.IntegrityError):
            Backups(home.ours).open_database()
    assert dump(home.ours / "memory.db") == before
    assert len(list((home.ours / "backups").iterdir())) == 1


@pytest.mark.parametrize("room", [0.5, 1.4], ids=["in the backup", "in the migration"])
def test_a_full_disk_leaves_the_old_store_until_there_is_room(home, room):
    with small_disk_for(home):
        version_1.install(home, transcripts=False)
        before, size = dump(database := home.ours / "memory.db"), database.stat().st_size
        filler = home.ours / "filler"
        filler.write_bytes(bytes(shutil.disk_usage(home.ours).free - int(room * size)))
        done = home.run("list", check=False)
        assert done.returncode == 1 and "free space" in done.stderr
        assert len(list((home.ours / "backups").iterdir())) == int(room)
        filler.unlink()
        assert dump(database) == before
        assert home.ask("get", key="port", cwd=SHOP)["text"] == "9090"


def test_a_store_from_a_newer_release_is_refused_untouched(home):
    version_1.install(home, transcripts=False)
    query(database := home.ours / "memory.db", f"PRAGMA user_version = {migrations.FORMAT + 1}")
    before = database.read_bytes()
    assert "newer claude-mem" in home.run("status", check=False).stderr
    assert database.read_bytes() == before
