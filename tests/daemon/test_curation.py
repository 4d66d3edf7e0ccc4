import contextlib
import os
import pty
import sqlite3
import subprocess

import pytest

from benchmarks.harness import COMMAND
from tests.daemon.support import passages, summaries, the_memory
from tests.helpers import eventually, found, hits, injected, memories, refusal, said, statuses
from tests.work.support import Worker

MYSQL, POSTGRES = "We use MySQL for the database.", "We switched the database to PostgreSQL."


@pytest.mark.parametrize("change", ["We switched to PostgreSQL.", "改用 PostgreSQL 了。"])
@pytest.mark.parametrize("backwards", [False, True])
def test_only_the_later_choice_is_current_whichever_is_read_first(home, app, change, backwards):
    conversations = [("We use MySQL.", 8), (change, 1)]
    for text, days_ago in conversations[::-1] if backwards else conversations:
        home.converse(app, text, "Understood.", days_ago=days_ago)
        home.sync()
    old, new = memories(home)
    assert (old["status"], old["superseded_by"], new["status"]) == (
        "superseded",
        new["id"],
        "active",
    )
    assert "PostgreSQL" in (brief := injected(home, None, app))
    assert "MySQL" not in brief
    for query in ("which database do we use?", "MySQL"):
        results = hits(home, query, app, fast=False)
        assert results[0]["id"] == new["id"]
        assert {hit["status"] for hit in results if "MySQL" in hit["text"]} == {"superseded"}
    assert [one["id"] for one in home.ask("show", id=old["id"])["history"]] == [
        old["id"],
        new["id"],
    ]


def test_restoring_brings_a_memory_and_its_passages_back(home, app):
    home.converse(app, MYSQL, days_ago=8)
    home.converse(app, POSTGRES, days_ago=1)
    home.sync()
    old, new = (one["id"] for one in memories(home))
    home.run("restore", old)
    home.sync()
    assert {hit["status"] for hit in hits(home, "MySQL", app)} == {"active"}
    for id in (old, new):
        assert [one["id"] for one in home.ask("show", id=id)["history"]] == [old, new]


def test_a_change_made_after_the_clock_was_set_back_supersedes(home, app):
    home.converse(app, MYSQL, days_ago=-3)
    home.sync()
    home.converse(app, POSTGRES)
    home.sync()
    assert statuses(home) == {MYSQL: "superseded", POSTGRES: "active"}
    assert {hit["status"] for hit in hits(home, "MySQL", app) if "MySQL" in hit["text"]} == {
        "superseded"
    }


def saying(home, word):
    return [passage["status"] for passage in passages(home, word)]


def test_an_edit_retires_its_old_wording_and_an_edit_back_revives_it(home, app):
    old = "Staging listens on port 8080."
    worker = Worker(home, app, f"Fix the health check. {old}", days_ago=2)
    worker.say(f"I rewrote the health check, which now retries three times. {old}")
    assert "8080" in summaries(home)[0]["text"]
    id = the_memory(home, "8080")["id"]
    home.run("edit", id, "Staging listens on port 9443.")
    assert set(saying(home, "8080")) == {"superseded"}
    (summary,) = summaries(home)
    assert summary["status"] == "active" and "8080" not in summary["text"]
    assert hits(home, "staging port 8080", app)[0]["id"] == id
    assert "8080" not in injected(home, "Which port does staging listen on?", app)

    home.ask("forget", matching="three times", cwd=app)  # which cuts the reply's passage anew
    assert set(saying(home, "8080")) == {"superseded"}
    home.run("edit", id, old)
    assert set(saying(home, "8080")) == {"active"}


def test_adding_to_a_memory_retires_nothing(home, app):
    home.converse(app, "Fix the flaky login test before lunch today. " * 3 + MYSQL, days_ago=2)
    home.run("edit", the_memory(home, "MySQL")["id"], f"{MYSQL} It is version 8.")
    assert saying(home, "flaky") == ["active"]


def test_a_summary_outlasts_a_change_to_one_of_its_choices(home, app):
    choices = [MYSQL, "We use pnpm for packages.", "We use Vitest for unit tests."]
    worker = Worker(home, app, "Set up the shop.", days_ago=9)
    for choice in choices:
        worker.say("Understood.").ask(choice)
    worker.say(f"I created the schema, the lockfile and a first suite for the shop. {MYSQL}")
    (before,) = summaries(home)
    assert "MySQL" in before["text"]
    home.converse(app, POSTGRES, days_ago=1)
    (after,) = summaries(home)
    assert (after["id"], after["status"]) == (before["id"], "active")
    assert "lockfile" in after["text"] and "MySQL" not in after["text"]
    first, *_ = found(home, "Vitest", app)
    assert first == choices[2]
    assert not [text for text in found(home, "Vitest", app, k=2) if "MySQL" in text]
    home.run("restore", the_memory(home, "MySQL")["id"])
    assert summaries(home)[0]["text"] == before["text"]


def test_a_summary_that_cannot_be_made_again_is_marked(home, app):
    worker = Worker(home, app, "Fix the health check. Staging listens on port 8080.", days_ago=2)
    worker.say("I rewrote the health check, which now retries three times.")
    home.ask("edit", id=summaries(home)[0]["id"], text="Staging listens on port 8080.")
    id = home.ask("edit", id=the_memory(home, "8080")["id"], text="Staging listens on port 9443.")
    assert summaries(home)[0]["superseded_by"] == id["id"]


def test_a_memory_moves_between_a_project_and_global(home, app):
    other = home.project("other")
    home.converse(app, "Always deploy through zebrahost.", "Understood.", days_ago=1)
    id = the_memory(home, "zebrahost")["id"]
    home.run("edit", id, "--global")
    assert "zebrahost" in injected(home, None, other)
    home.run("edit", id, "--project", cwd=other)
    assert "zebrahost" in found(home, "deploy", other)[0]
    assert "zebrahost" not in injected(home, None, home.project("third"))
    assert home.run("edit", id, "--project", "--global", check=False).returncode == 2
    home.ask("forget", ids=[id])
    assert said(home) == ["Understood."]


def test_a_memory_that_was_moved_out_outlasts_a_wipe_and_takes_its_key_along(home, app):
    home.converse(app, "Always deploy through zebrahost.", days_ago=1)
    home.ask("edit", id=the_memory(home, "zebrahost")["id"], scope="global")
    home.ask("remember", text="80", key="port")
    home.ask(
        "edit", id=home.ask("remember", text="8080", key="port", cwd=app)["id"], scope="global"
    )
    home.ask("wipe", cwd=app)
    assert statuses(home) == {
        "Always deploy through zebrahost.": "active",
        "80": "superseded",
        "8080": "active",
    }


def test_archiving_takes_a_memory_out_of_use_until_it_is_restored(home, app):
    id = home.ask("remember", text="Always deploy through zebrahost.", cwd=app)["id"]
    home.run("pin", id)
    assert "archived" in home.run("archive", id).stdout
    assert (injected(home, None, app), found(home, "zebrahost", app)) == ("", [])
    home.run("restore", id)
    assert "zebrahost" in injected(home, None, app)


def test_a_repeat_strengthens_and_being_injected_does_not(home, app):
    for days_ago in (90, 60):
        home.converse(app, "Always use pnpm, never npm.", days_ago=days_ago)
    home.sync()
    (before,) = memories(home)
    assert before["times_said"] == 2
    assert "pnpm" in injected(home, None, app, session="s")
    assert memories(home) == [before]
    home.ask("search", query="pnpm", cwd=app)
    assert memories(home)[0]["last_used"] > before["last_used"]


def test_facts_by_key(home, app):
    home.run("remember", "80", "--key", "port", "--global")
    for value in ("8080", "9090", "9090"):
        home.run("remember", value, "--key", "port", cwd=app)
    home.run("remember", "9090", "--key", "metrics port", cwd=app)
    assert (home.run("get", "port", cwd=app).stdout, home.run("get", "port").stdout) == (
        "9090\n",
        "80\n",
    )
    assert [one["status"] for one in memories(home)] == ["active", "superseded", "active", "active"]
    home.run("restore", memories(home)[1]["id"])
    assert home.run("get", "port", cwd=app).stdout == "8080\n"
    assert refusal(home, "get", key="Port", cwd=app).code == "not_found"


def test_an_edit_survives_the_same_words_said_again(home, app):
    home.converse(app, "The API listens on port 8080.", days_ago=2)
    home.sync()
    home.run("edit", memories(home)[0]["id"], "The API listens on port 9090.")
    home.converse(app, "The API listens on port 8080.")
    home.sync()
    assert statuses(home) == {"The API listens on port 9090.": "active"}


def test_an_expired_memory_waits_to_be_renewed(home, app):
    id = home.ask("remember", text="The release branch is frozen", expires="2020-01-01", cwd=app)[
        "id"
    ]
    assert injected(home, None, app) == injected(home, "Is the release branch frozen?", app) == ""
    assert "expired" in home.run("review", cwd=app).stdout
    home.run("renew", id, "--expires", "2s")
    assert "frozen" in injected(home, None, app)
    eventually(lambda: home.sync() and memories(home)[0]["status"] == "expired")


def test_what_is_slight_and_long_unused_is_archived_but_not_decisions_or_pins(home, app):
    texts = [
        "Staging runs in eu-west-1.",
        "We decided to use Redis for the cache.",
        "The admin UI listens on port 8081.",
    ]
    for text in texts:
        home.converse(app, text, days_ago=300 - texts.index(text))
    home.sync()
    home.run("pin", memories(home)[2]["id"])
    assert set(statuses(home).values()) == {"active"}  # old, but only just stored
    home.stop()
    with contextlib.closing(sqlite3.connect(home.paths.data / "memory.db")) as db, db:
        db.execute("UPDATE memories SET stored = 0, last_used = 0")
        db.execute("DELETE FROM meta WHERE key = 'last_upkeep'")
    home.sync()
    assert list(statuses(home).values()) == ["archived", "active", "active"]
    assert texts[0] not in found(home, "staging", app, type="fact")
    assert found(home, "staging", app, type="fact", archived=True)[0] == texts[0]
    assert home.ask("context", cwd=app)["hits"][0]["text"] == texts[2]


def test_review_at_a_terminal_keeps_edits_renews_and_drops(home, app):
    for days_ago, name in enumerate(["staging", "billing", "search", "mail"], 40):
        home.converse(app, f"Never restart the {name} service by hand.", days_ago=days_ago)
    home.sync()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"k\ne\nRestart billing with make.\nr\n10d\nd\ny\n")
    subprocess.run(
        [COMMAND, "review"],
        cwd=app,
        env=home.env,
        stdin=terminal,
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        check=True,
    )
    renewed, edited, kept = memories(home)
    assert (bool(renewed["expires"]), edited["text"], kept["expires"]) == (
        True,
        "Restart billing with make.",
        None,
    )
    assert "Nothing to review" in home.run("review", cwd=app).stderr


def test_bad_input_says_what_to_do(home):
    for arguments, advice in [
        (["show", "999"], "claude-mem list"),
        (["pin", "²"], "claude-mem list"),
        (["remember", "  "], "empty"),
        (["remember", "x", "--expires", "31/31/31"], "2027-03-01"),
        (["remember", "x" * 20_001], "Shorten"),
        (["list", "--scope", "app"], "project:NAME"),
    ]:
        done = home.run(*arguments, check=False)
        assert (done.returncode, done.stdout) == (1, "")
        assert advice in done.stderr
    assert memories(home) == []
