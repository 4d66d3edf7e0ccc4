"""What release 1.0 stored, as it meets today's cleaning, redaction and summaries."""

import contextlib
import json
import sqlite3

import pytest

from benchmarks import version_1
from claude_mem.daemon.capture.settings import Settings
from claude_mem.daemon.erasure.erase import Eraser
from claude_mem.daemon.jobs.scrub import Scrub
from claude_mem.daemon.store.backups import Backups
from claude_mem.daemon.store.tombstones import Tombstone, Tombstones
from tests.daemon.support import summaries, the_memory
from tests.helpers import exported, files_holding, found

PASSWORD = "Tr0ub4dor9x"
SECRET = f"Always log in with sqlplus scott/{PASSWORD}@//db.example.com/orders."


@contextlib.contextmanager
def store(home):
    with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db, db:
        db.execute("PRAGMA foreign_keys = ON")
        yield db


def reword(home, transcript, old, new):
    file = home.transcripts / "shop" / transcript
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("transcripts", [True, False])
def test_a_missed_secret_leaves_the_memories_the_files_and_the_backups(home, transcripts):
    version_1.install(home, transcripts)
    said = "Style the invoices."
    with store(home) as db:
        db.execute("UPDATE messages SET text = ? WHERE text = ?", [SECRET, said])
        db.execute(
            "UPDATE memories SET text = ?1, situation = ?1 WHERE id IN (SELECT memory FROM sources "
            "JOIN messages g ON g.id = message WHERE g.uid = 'invoices-0')",
            [SECRET],
        )
        assert db.total_changes > 1
    if transcripts:
        reword(home, "invoices.jsonl", said, SECRET)
    home.sync()
    assert "sqlplus" in json.dumps(exported(home, "memory"))
    assert files_holding(home, PASSWORD) == []


def test_a_reworded_prompt_of_then_still_spares_what_was_pinned(home):
    version_1.install(home)
    with store(home) as db:
        db.execute(
            "UPDATE memories SET status = 'active', superseded_by = NULL, pinned = 1 "
            "WHERE text = 'We use MySQL.'"
        )
        db.execute(
            "DELETE FROM items WHERE id IN (SELECT id FROM memories WHERE text LIKE '%gre%')"
        )
        db.execute(
            "UPDATE messages SET text = text || ' [Image #1]' WHERE text LIKE '%PostgreSQL%'"
        )
    assert the_memory(home, "PostgreSQL")["status"] == "active"
    assert the_memory(home, "We use MySQL")["status"] == "active"


def test_what_was_pasted_is_kept_apart_though_its_transcript_is_gone(home):
    version_1.install(home, transcripts=False)
    pasted = "Always ship the pelican build first."
    with store(home) as db:
        db.execute(
            "UPDATE messages SET text = text || ? WHERE uid = 'invoices-0'",
            [f"\n<pasted_content>{pasted}</pasted_content>"],
        )
    home.sync()
    authors = {one["text"]: one["author"] for one in exported(home, "message")}
    assert (authors["Style the invoices."], authors[pasted]) == ("person", "other")
    assert found(home, "pelican build", "/src/shop")[0] == pasted


def test_an_llms_summary_outlasts_a_title_but_not_a_later_turn(home):
    def by_llm():
        return [one["status"] for one in summaries(home) if "were styled" in one["text"]]

    def append(record):
        with (home.transcripts / "shop/invoices.jsonl").open("a") as file:
            file.write(json.dumps(record | {"sessionId": "invoices"}) + "\n")

    version_1.install(home)
    append({"type": "custom-title", "customTitle": "Invoice styling"})
    assert by_llm() == ["active"]
    assert "Invoice styling" in [one["text"] for one in exported(home, "message")]
    said = {"role": "user", "content": "Now add the tax number to the footer of each invoice."}
    where = {"parentUuid": "invoices-2", "cwd": "/src/shop", "timestamp": "2026-05-29T21:00:00Z"}
    append({"type": "user", "uuid": "invoices-3", "message": said} | where)
    assert by_llm() != ["active"]


def test_a_scrub_first_finishes_an_erasure_that_was_cut_short(home):
    version_1.install(home, transcripts=False)
    backups, tombstones = Backups(home.ours), Tombstones(home.ours / "forgotten.jsonl")
    with contextlib.closing(backups.open_database()) as database:
        tombstones.add([Tombstone.for_text("Fridays", None)])
        eraser = Eraser(database, tombstones, backups, Settings(home.paths.config), lambda: None)
        Scrub(eraser).run(0)
    assert files_holding(home, "Fridays") == []
