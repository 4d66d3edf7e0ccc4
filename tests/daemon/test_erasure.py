import contextlib
import json
import sqlite3
import time
import unicodedata

import pytest

from benchmarks.harness import DAY
from claude_mem.daemon.store import erasing
from claude_mem.daemon.store.database import Database
from claude_mem.daemon.store.tombstones import Forgotten, Tombstone
from tests.daemon.support import summaries, the_memory
from tests.helpers import (
    exported,
    files_holding,
    found,
    hook,
    memories,
    refusal,
    repository,
    said,
    statuses,
)
from tests.work.support import Worker


def test_forgetting_a_memory_takes_its_sentence_everywhere_and_leaves_the_rest(home, app):
    home.converse(
        app,
        "Always deploy through zebrahost. Never commit the lockfile.",
        "Understood. I will always deploy through zebrahost.",
        days_ago=1,
    )
    home.sync()
    home.run("forget", memories(home)[0]["id"], "--yes")
    assert said(home) == ["Never commit the lockfile.", "Understood."]
    assert list(statuses(home)) == ["Never commit the lockfile."]
    assert files_holding(home, "zebrahost") == []


def test_it_shows_what_will_go_and_asks_first(home, app):
    home.ask("remember", text="The codename is heron", cwd=app)
    done = home.run("forget", "--matching", "heron", cwd=app, check=False)
    assert (
        done.returncode == 1 and "The codename is heron" in done.stderr and "--yes" in done.stderr
    )
    assert len(memories(home)) == 1
    assert "not ours to erase" in home.run("forget", "--matching", "heron", "--yes", cwd=app).stderr


def test_forgetting_reaches_jobs_in_flight_and_unread_transcripts(home, app):
    home.sync()
    for number in range(60):
        home.converse(
            app, f"We decided that service {number} runs on zebrahost.", "Understood.", days_ago=1
        )
    home.ask("forget", matching="zebrahost", cwd=app)
    assert set(said(home)) == {"Understood."}
    assert files_holding(home, "zebrahost") == []


def test_what_was_forgotten_can_be_said_or_remembered_again(home, app):
    text = "Always deploy through zebrahost."
    home.ask("forget", ids=[home.ask("remember", text=text, cwd=app)["id"]])
    home.ask("remember", text=text, cwd=app)
    home.converse(app).say(text)
    home.stop()
    assert said(home) == list(statuses(home)) == [text]


def test_forgetting_a_successor_leaves_the_older_superseded(home, app):
    home.ask("remember", text="We use MySQL for the database.", cwd=app)
    home.ask(
        "forget",
        ids=[home.ask("remember", text="We switched the database to PostgreSQL.", cwd=app)["id"]],
    )
    assert statuses(home) == {"We use MySQL for the database.": "superseded"}


def test_forgetting_one_note_spares_those_that_only_start_alike(home, app):
    short, long = (
        home.ask("remember", text=f"Meeting note number {n}", key=str(n), cwd=app) for n in (1, 12)
    )
    home.ask("forget", ids=[short["id"]])
    assert [one["id"] for one in memories(home)] == [long["id"]]


def test_an_erasure_keeps_to_its_project_or_conversation(home, app):
    other = home.project("other")
    first, _, _ = (
        home.converse(cwd, f"The heron is number {n}") for n, cwd in enumerate([app, app, other])
    )
    home.run("remember", "--global", "Herons are everywhere")
    home.run("forget", "--matching", "heron", "--session", first.session, "--yes")
    assert said(home) == ["The heron is number 1", "The heron is number 2"]
    home.run("wipe", "--yes", cwd=app)
    assert said(home) == ["The heron is number 2"]
    assert found(home, "heron", app) == ["Herons are everywhere"]
    assert home.ask("status")["sessions"] == 1


def test_it_stays_forgotten_after_the_project_gains_a_remote(home, app):
    transcript = home.converse(app, "The codename is heron. Rename the module.", days_ago=1)
    home.ask("forget", matching="heron", cwd=app)
    repository(app, "git@example.com:a/b")
    transcript.path.rename(home.transcripts / "moved.jsonl")
    assert said(home) == ["Rename the module."]


def test_an_unknown_id_or_an_empty_filter_erases_nothing(home, app):
    id = home.ask("remember", text="A note", cwd=app)["id"]
    assert refusal(home, "forget", ids=[id, "999"]).code == "not_found"
    assert refusal(home, "wipe", session="nobody").code == "not_found"
    for op, fields in (
        ("forget", {}),
        ("forget", {"matching": " ", "all": True}),
        ("wipe", {}),
        ("wipe", {"session": "", "all": True}),
    ):
        assert refusal(home, op, **fields).code == "bad_request"
    assert len(memories(home)) == 1


def test_an_erasure_that_a_crash_cut_short_is_finished_at_the_next_start(home, app):
    home.ask("remember", text="The codename is zebrahost", cwd=app)
    home.stop()
    stone = Tombstone.for_text("zebrahost", None)
    (home.ours / "forgotten.jsonl").write_text(json.dumps(stone.model_dump()) + '\n{"of": "te')
    assert memories(home) == []
    assert files_holding(home, "zebrahost") == []


def test_a_text_is_found_in_any_case_script_and_across_lines():
    forgotten = Forgotten(
        Tombstone.for_text(text, None).until(10) for text in ("Project Heron", "苍鹭")
    )
    text = "İstanbul stays. The PROJECT\nheron file goes. 代号是苍鹭。这句留下。"
    assert forgotten.strip(text, [], time=5) == "İstanbul stays. 这句留下。"
    assert forgotten.strip(text, [], time=11) == text


@pytest.mark.parametrize(
    ("asked", "stored", "left"),
    [
        ("Project Egret", "One stays. Project\n  Egret goes. Two stay.", "One stays. Two stay."),
        ("Project  Egret", "One stays. Project\u00a0**Egret** goes.", "One stays."),
        ("Müller AG", unicodedata.normalize("NFD", "Gruß. Die Müller AG zahlt."), "Gruß."),
        (unicodedata.normalize("NFD", "Müller"), "Straße bleibt. MÜLLER geht.", "Straße bleibt."),
        ("白鹭计划", "这句留下。白鹭\n计划要删。", "这句留下。"),
        ("cafe", "The café stays. The cafe goes.", "The café stays."),
        ("heron", "Put her on the list. The heron goes.", "Put her on the list."),
    ],
)
def test_spacing_emphasis_and_unicode_forms_hide_nothing(asked, stored, left):
    forgotten = Forgotten([Tombstone.for_text(asked, None)])
    assert forgotten.strip(stored, [], time=5) == left


def test_a_warning_takes_the_cause_with_it_and_leaves_the_report_of_the_fix(home, app):
    cause = "Found the root cause: the **export** worker holds a stale lock on the orders table."
    worker = Worker(home, app, "Why does it hang?", days_ago=1)
    worker.say(cause).say("Fixed. All tests pass now.")
    home.ask("forget", ids=[the_memory(home, "stale lock")["id"]])
    assert said(home) == ["Why does it hang?", "Fixed. All tests pass now."]
    assert files_holding(home, "stale lock") == []


def test_an_edited_memory_takes_its_own_sentence_and_not_one_like_its_new_text(home, app):
    billing = "The billing cron runs on the Osprey host."
    home.converse(app, f"We use Redis for sessions. {billing}", days_ago=1)
    id = the_memory(home, "Redis")["id"]
    home.ask("edit", id=id, text="Sessions live on the Osprey host")
    home.ask("forget", ids=[id])
    assert said(home) == [billing]
    assert files_holding(home, "Redis") == files_holding(home, "Sessions live") == []


def test_a_choice_takes_its_yes_but_no_other(home, app):
    yes = "Go with the second one."
    for options in ("Kestrel\n2. Zebrahost", "Mailgun\n2. Postmark"):
        offer = f"There are two options:\n1. Use {options.replace('2. ', '2. Use ')}\nWhich one?"
        home.converse(app, "Which provider?", offer, yes, days_ago=1)
    home.ask("forget", ids=[the_memory(home, "Zebrahost")["id"]])
    assert said(home).count(yes) == 1
    assert the_memory(home, "Postmark")["status"] == "active"
    assert files_holding(home, "Zebrahost") == []


def test_the_other_half_of_a_sentence_stays_a_memory(home, app):
    home.converse(app, "We use zebrahost for staging, and never deploy on Fridays.", days_ago=1)
    home.ask("forget", ids=[the_memory(home, "zebrahost")["id"]])
    assert "Fridays" in the_memory(home, "deploy")["text"]
    assert files_holding(home, "zebrahost") == []


def test_a_summary_that_the_user_rewrote_stays(home, app):
    worker = Worker(home, app, "Speed up the export. Always deploy through zebrahost.", days_ago=1)
    worker.say("I changed the export to stream rows in pages, and it now takes two seconds.")
    (summary,) = summaries(home)
    home.ask("edit", id=summary["id"], text="The export was made faster.")
    home.ask("forget", ids=[the_memory(home, "zebrahost")["id"]])
    assert [one["text"] for one in summaries(home)] == ["The export was made faster."]
    assert files_holding(home, "zebrahost") == []


def work_on_zebrahost(home, app):
    """It is in a prompt, a title, a recap, a branch, a path, commands, an error and a cure."""
    rule = "Always deploy through zebrahost."
    worker = Worker(home, app, f"Ship the importer. {rule}", days_ago=1, branch="zebrahost-fix")
    worker.edit(app / "zebrahost.toml").run("make lint")
    worker.fail("python deploy.py zebrahost", "bash: line 1: python: command not found")
    worker.say("Only python3 is installed here.").run("python3 deploy.py zebrahost")
    worker.fail("make smoke", "cannot reach zebrahost")
    worker.run('git commit -m "Point at zebrahost"', "[main 1a2b3c4] Point at zebrahost")
    worker.start('git commit -m "Retry zebrahost"')
    worker.say("I shipped the importer to zebrahost, and the smoke test still cannot connect.")
    recap = worker.transcript.record(
        "user",
        f"This session is being continued from a previous conversation.\n{rule}",
        worker.time,
    )
    title = {"type": "custom-title", "customTitle": "On zebrahost", "sessionId": worker.session}
    worker.transcript.append([recap | {"isCompactSummary": True}, title])
    home.sync()
    hook(home, "SessionStart", app, source="startup")
    hook(home, "UserPromptSubmit", app, "later", prompt="How do we deploy to zebrahost?")
    holding = [one for one in exported(home) if "zebrahost" in json.dumps(one)]
    assert {one.get("kind") or one.get("origin") or one["record"] for one in holding} >= {
        *("session", "prompt", "reply", "title", "recap", "commit", "command", "change"),
        *("user", "work"),
    }
    return worker


def read_again(home, worker):
    worker.transcript.path.rename(home.transcripts / "moved.jsonl")
    home.sync()


def test_a_text_goes_from_the_record_of_the_work_too(home, app):
    worker = work_on_zebrahost(home, app)
    assert home.ask("forget", matching="zebrahost", cwd=app)["actions"] == 6
    assert files_holding(home, "zebrahost") == []
    read_again(home, worker)
    assert files_holding(home, "zebrahost") == []
    assert [one["target"] for one in exported(home, "action")] == ["make lint", "make smoke"]


def test_a_wipe_leaves_nothing_of_the_work(home, app):
    worker = work_on_zebrahost(home, app)
    home.ask("wipe", session=worker.session)
    read_again(home, worker)
    assert {one.get("record") for one in exported(home)} == {None, "forgotten", "end"}
    assert files_holding(home, "zebrahost") == files_holding(home, "make lint") == []


def test_a_forgotten_cure_takes_its_commands_and_is_not_found_again(home, app):
    worker = work_on_zebrahost(home, app)
    home.ask("forget", ids=[the_memory(home, "python3")["id"]])
    read_again(home, worker)
    assert files_holding(home, "deploy.py") == files_holding(home, "Only python3") == []
    assert "make lint" in [one["target"] for one in exported(home, "action")]


def test_every_column_of_text_is_erased_or_holds_nothing_that_was_said(tmp_path):
    """Whoever adds a column has to say which it is."""
    purged = {
        "messages": "text",
        "memories": "text key tags",
        "quotes": "text",
        "actions": "target",
    }
    harmless = {
        "meta": "key value",
        "scopes": "name",
        "former_names": "name",
        "folders": "path",
        "checkouts": "identity name",
        "visits": "session folder",
        "files": "path signature cursor ignored problem",
        "sessions": "uid client cwd path",
        "messages": "uid role kind author",
        "memories": "uid type status origin activities",
        "actions": "uid kind",
        "vectors": "vector",
        "injections": "session occasion reasons",
        "notes": "path signature",
        "windows": "session",
        "endings": "session",
        "touched": "key",
        "shared": "key revisions checksums",
        "parcels": "path host",
    }
    Database(tmp_path / "new.db").close()
    with contextlib.closing(sqlite3.connect(tmp_path / "new.db")) as db:
        columns = db.execute(
            "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND c.type NOT IN ('INTEGER', 'REAL') "
            "AND t.name NOT LIKE 'keywords%' AND t.name NOT IN ('postings', 'sqlite_sequence')"
        ).fetchall()
    known = {
        f"{table}.{name}"
        for listed in (purged, harmless)
        for table, names in listed.items()
        for name in names.split()
    }
    assert {name for (name,) in columns} == known | erasing.COLUMNS.keys()


def test_a_transcript_dated_next_year_does_not_keep_out_what_is_said_again(home, app):
    ahead = home.converse(app, "The codename is zebrahost. Rename the module.", days_ago=-365)
    home.ask("forget", matching="zebrahost", cwd=app)
    ahead.path.rename(home.transcripts / "moved.jsonl")
    assert said(home) == ["Rename the module."]
    home.converse(app).say("It is zebrahost after all.", when=time.time() + DAY)
    assert said(home) == ["Rename the module.", "It is zebrahost after all."]


def test_a_wording_that_was_edited_away_goes_from_the_backups(home, app):
    id = home.ask("remember", text="The codename is zebrahost", cwd=app)["id"]
    home.sync()
    home.ask("edit", id=id, text="The codename is secret")
    home.sync()
    assert files_holding(home, "zebrahost")
    home.ask("forget", matching="zebrahost", cwd=app)
    assert files_holding(home, "zebrahost") == []
    assert list(statuses(home)) == ["The codename is secret"]
