"""A backlog is read by a second process, with the same result."""

import subprocess
from pathlib import Path

import pytest

from benchmarks.harness import Transcript
from claude_mem.daemon.capture.ahead import WORTH_A_PROCESS, Ahead, Step
from claude_mem.tasks.formats import read_transcript
from tests.helpers import eventually, found

TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def ahead():
    yield (ahead := Ahead())
    ahead.look_at([])


def read_ahead(ahead, first, *others):
    ahead.look_at([first, *others])
    eventually(lambda: all(future.done() for future in ahead._asked.values()))


def test_a_step_is_used_only_if_nothing_has_changed_since(ahead, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Words on stdout do no harm', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    transcript = Transcript(tmp_path, tmp_path)
    transcript.say(said := f"Deploy with {TOKEN}")
    step = Step("first", str(transcript.path), None, ())
    missing = step._replace(path=str(tmp_path / "gone.jsonl"))
    read_ahead(ahead, missing, step)
    assert ahead.take(missing, [step]) is None
    for changed in ({"signature": "grown"}, {"cursor": "{}"}, {"forbidden": ("deploy",)}):
        assert ahead.take(step._replace(**changed), [step]) is None
    chunk, admitted = ahead.take(step, [missing])
    assert chunk == read_transcript(transcript.path, None)
    assert admitted == {said: "Deploy with [redacted]"}

    ahead._child[0].kill()
    read_ahead(ahead, step)
    assert ahead.take(step, []) is None
    eventually(lambda: ahead._child is None)


def test_a_backlog_keeps_out_what_it_should(home, app):
    home.configure(forbidden_keywords=["zebra"])
    for number in range(count := 3 * WORTH_A_PROCESS):
        home.converse(app, f"deploy {number} {TOKEN}", f"zebra {number}", days_ago=1)
    assert home.sync()["messages"] == count
    texts = found(home, "deploy", app)
    assert texts and all(text.endswith("[redacted]") for text in texts)


def test_the_process_ends_though_a_file_stays_in_line(home, app):
    for number in range(count := 2 * WORTH_A_PROCESS):
        home.converse(app, f"deploy {number}", days_ago=1)
    for name in ("bad", "worse"):
        (home.transcripts / f"{name}.jsonl").symlink_to("/proc/self/mem")  # cannot be read
    status = home.ask("sync")
    assert (status["messages"], status["failed"]) == (count, 2)
    children = ["cat", *Path(f"/proc/{home.pid()}/task").glob("*/children")]
    eventually(lambda: not subprocess.run(children, capture_output=True).stdout)
