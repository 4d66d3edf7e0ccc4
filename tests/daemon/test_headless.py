"""Headless runs count only while `headless_counts` says so."""

import time

from benchmarks.harness import Transcript
from tests.helpers import statuses

GERMAN = "Always write commit messages in German."
ENGLISH = "Always write commit messages in English."
TROUBLE = "The export fails with a timeout. Why?"
LESSON = "Fixed. The root cause was that the export held the lock on `orders` while it wrote."


def run_headless(home, cwd, prompt, reply):
    transcript, then = Transcript(home.transcripts / "project", cwd), time.time() - 3600
    turns = [("user", prompt, then), ("assistant", reply, then + 1)]
    transcript.append(transcript.record(*turn) | {"entrypoint": "sdk-cli"} for turn in turns)
    return transcript


def test_the_key_applies_to_prompts_replies_and_handoffs_that_were_read_before(home, app):
    held = home.converse(app, GERMAN, "Noted.", days_ago=1)
    run_headless(home, app, ENGLISH, "Noted.")
    run_headless(home, app, TROUBLE, LESSON)
    for counts in (False, True, False, True):
        home.configure(headless_counts=counts)
        home.sync()
        active = [text for text, status in statuses(home).items() if status == "active"]
        assert (GERMAN in active, ENGLISH in active) == (not counts, counts)
        assert any("held the lock" in text for text in active) == counts
        assert (home.ask("handoff", cwd=app)["session"] == held.session) != counts
