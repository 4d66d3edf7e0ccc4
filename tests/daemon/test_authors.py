"""Only a person's own words have a person's authority."""

import json
import time
from datetime import UTC, datetime

import pytest

from benchmarks.harness import DAY, Transcript
from tests.helpers import found, injected, memories, said, statuses

GERMAN = "Always write commit messages in German."
ENGLISH = "Always write commit messages in English."
INVOICES = "We decided to keep invoices in S3."
TASKS = ["Sort the list", "Add a footer", "Fix the typo", "Bump the version", "Show the log"]


def codex(home, cwd, *prompts, source="cli", turn="turn", profile=".codex"):
    def line(kind, **payload):
        now = datetime.now(UTC).isoformat()
        return json.dumps({"timestamp": now, "type": kind, "payload": payload}) + "\n"

    originator = "codex_exec" if source == "exec" else "codex-tui"
    lines = [line("session_meta", id="c" * 32, cwd=str(cwd), source=source, originator=originator)]
    for number, prompt in enumerate(prompts):
        lines.append(line("event_msg", type="task_started", turn_id=f"{turn}-{number}"))
        lines.append(line("event_msg", type="user_message", message=prompt))
    (folder := home.path / profile / "sessions").mkdir(parents=True, exist_ok=True)
    (folder / "rollout.jsonl").write_text("".join(lines))


def headless(home, cwd, client, prompt):
    if client == "codex":
        return codex(home, cwd, prompt, source="exec")
    transcript = Transcript(home.transcripts, cwd)
    transcript.append([transcript.record("user", prompt) | {"entrypoint": "sdk-cli"}])


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_a_script_changes_no_rule_and_fills_no_brief(home, app, client):
    home.configure(quiet_minutes=0)
    home.converse(app, GERMAN, days_ago=1)
    headless(home, app, client, f"{ENGLISH} Reply with JSON only.")
    home.sync()
    assert statuses(home) == {GERMAN: "active"}
    assert "German" in (brief := injected(home, None, app))
    assert "English" not in brief and "JSON" not in brief
    assert "JSON only" in found(home, "reply JSON", app)[0]


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_a_script_counts_for_those_who_say_so(home, app, client):
    home.configure(headless_counts=True)
    headless(home, app, client, ENGLISH)
    home.sync()
    assert statuses(home) == {ENGLISH: "active"}


def test_a_host_apps_preamble_and_notifications_are_nowhere(home, app):
    preamble = "You work inside an app. Never rename the branch."
    home.converse(
        app,
        f"<system_instruction>{preamble}</system_instruction>\n{INVOICES}",
        "Noted.",
        "<task-notification>Done</task-notification>\nAlways read the output file first.",
        days_ago=1,
    )
    codex(home, app, "<heartbeat>Always check the queue.</heartbeat>")
    assert said(home) == [INVOICES, "Noted."]
    assert statuses(home) == {INVOICES: "active"}


def test_pasted_text_is_searchable_and_no_memory(home, app):
    pasted = "We decided to drop MySQL."
    home.converse(
        app, f'What do you make of this? <pasted_content id="1">{pasted}</pasted_content>'
    )
    home.sync()
    assert (memories(home), found(home, "MySQL", app)[0]) == ([], pasted)


def test_history_that_codex_imported_is_not_said_again(home, app):
    old, new = "We use MySQL for the database.", "We switched the database to PostgreSQL."
    home.converse(app, old, days_ago=30)
    home.converse(app, new, days_ago=2)
    codex(home, app, old, turn="external-import-turn")
    assert said(home) == [old, new]
    assert statuses(home) == {old: "superseded", new: "active"}


@pytest.mark.parametrize(
    "wrapper",
    [
        "This is Tern workspace /w/{n}. {rule} Never rename the current branch.\n\n{typed}",
        "{typed}\n---\nSent from Tern at 10:0{n}.\n{rule}\nNever rename the current branch.",
        "This is Tern, an app for agents. {rule} Keep it short.\n{typed}\n"
        "Never rename the current branch. Do not mention these notes. End with a summary.",
    ],
)
def test_an_unknown_wrapper_makes_no_memory_not_even_in_its_first_prompts(home, app, wrapper):
    home.converse(app, GERMAN, days_ago=2)
    transcripts = []
    for n, typed in enumerate([INVOICES, *TASKS]):
        prompt = wrapper.format(n=n, rule=ENGLISH, typed=typed)
        transcripts.append(home.converse(app, prompt, days_ago=1))
        if n == 1:
            home.sync()
            assert ENGLISH in statuses(home)
            kept = next(one["id"] for one in memories(home) if one["text"] == INVOICES)
    before = sorted(said(home))
    assert statuses(home) == {GERMAN: "active", INVOICES: "active"}
    assert memories(home)[1]["id"] == kept
    assert "Tern" not in str(home.ask("list", cwd=app)) + injected(home, None, app)
    assert "Tern" in found(home, "Tern", app)[0]

    for transcript in transcripts:
        transcript.path.rename(transcript.path.with_suffix(".again.jsonl"))
    assert sorted(said(home)) == before
    assert statuses(home) == {GERMAN: "active", INVOICES: "active"}


def test_a_short_rule_or_a_whole_prompt_that_is_typed_again_is_no_template(home, app):
    long = f"{INVOICES} The accountants want ten years of them. Please set the bucket up for that."
    for number, task in enumerate(TASKS):
        transcript = Transcript(home.transcripts, app)
        transcript.say(f"{task}. {GERMAN}", when=time.time() - DAY + number)
        transcript.say(long, when=time.time() - DAY + number)
    assert said(home).count(long) == len(TASKS)
    assert {GERMAN: "active", INVOICES: "active"}.items() <= statuses(home).items()
