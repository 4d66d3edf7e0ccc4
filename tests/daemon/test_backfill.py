"""The order of the work on a history, and doing it with a model missing."""

from claude_mem.client.commands.progress import describe_work
from tests.daemon.support import the_memory
from tests.helpers import memories, statuses

MYSQL, POSTGRES = "We use MySQL for the database.", "We switched the database to PostgreSQL."


def test_the_last_week_has_its_memories_first_and_a_change_still_comes_out_right(home, app):
    home.converse(app, MYSQL, days_ago=30)
    home.converse(app, POSTGRES, days_ago=1)
    earlier, later = the_memory(home, "MySQL"), the_memory(home, "PostgreSQL")
    assert later["id"] < earlier["id"]
    assert (earlier["superseded_by"], later["status"]) == (later["id"], "active")


def test_memories_are_extracted_with_no_embedding_model(home, app):
    home.configure(embedding_model=str(home.path / "no-model"))
    home.converse(app, MYSQL, "Noted.", POSTGRES, days_ago=1)
    status = home.ask("sync")
    assert "embed" in status["jobs"] and "extract" not in status["jobs"]
    assert "keywords alone" in status["problems"][0] and len(memories(home)) == 2
    home.configure()
    assert home.sync()["downloads"] == {}
    assert list(statuses(home).values()) == ["superseded", "active"]


def test_progress_speaks_of_a_download_only_when_there_is_one():
    jobs = {"embedder": 1, "embed": 5}
    assert "download" not in describe_work({"jobs": jobs, "downloads": {}})
    told = describe_work({"jobs": jobs, "downloads": {"embedder": 52 * 10**6}})
    assert told.count("download") == 1 and "52 MB" in told
