import json

from claude_mem.daemon.store.tombstones import Forgotten, Tombstone
from tests.helpers import files_holding, found, memories, refusal, repository, said, statuses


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
    home.ask("remember", text="We use MySQL.", cwd=app)
    home.ask("forget", ids=[home.ask("remember", text="We switched to PostgreSQL.", cwd=app)["id"]])
    assert statuses(home) == {"We use MySQL.": "superseded"}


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
    stone = Tombstone.for_text("zebrahost", None, 2e9, whole_words=False)
    (home.ours / "forgotten.jsonl").write_text(json.dumps(stone.model_dump()) + '\n{"of": "te')
    assert memories(home) == []
    assert files_holding(home, "zebrahost") == []


def test_a_text_is_found_in_any_case_script_and_across_lines():
    forgotten = Forgotten(
        Tombstone.for_text(text, None, 10, False) for text in ("Project Heron", "苍鹭")
    )
    text = "İstanbul stays. The PROJECT\nheron file goes. 代号是苍鹭。这句留下。"
    assert forgotten.strip(text, [], time=5) == "İstanbul stays. 这句留下。"
    assert forgotten.strip(text, [], time=11) == text
