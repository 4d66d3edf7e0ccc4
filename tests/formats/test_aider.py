import subprocess
from datetime import datetime

import pytest

from claude_mem.tasks.formats import is_transcript, read_export
from tests.formats.support import SAMPLES, Capture

HISTORY = (SAMPLES / "aider.md").read_bytes()
SAID = [
    ("person", "Gift cards never expire.\n礼品卡不能退款。"),
    ("assistant", "I will drop the expiry.\n\n#### Why\n\n> It is the law."),
    ("script", "Reply in JSON."),
    ("assistant", "Very well."),
]


@pytest.fixture
def history(tmp_path):
    return Capture(tmp_path / ".aider.chat.history.md")


@pytest.mark.parametrize(
    "save", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), bytes.rstrip]
)
@pytest.mark.parametrize("step", [50, 1 << 20])
def test_each_run_is_a_conversation_in_the_files_folder(history, monkeypatch, save, step):
    monkeypatch.setattr("claude_mem.tasks.formats.transcript.STEP_BYTES", step)
    assert history.append(save(HISTORY)).authors == SAID
    folder = history.path.parent
    assert history.work == [("change", str(folder / "gift.py")), ("command", "make check")]
    assert [session.cwd for session in history.sessions] == [str(folder)] * 2
    assert history.events[0].time == datetime(2026, 3, 2, 9).timestamp()
    assert is_transcript(history.path)
    assert "Very" not in history.cursor


def test_growing_byte_by_byte_gives_the_same_rows(history):
    for byte in HISTORY:
        history.append(bytes([byte]))
    assert (history.authors, history.problem) == (SAID, "")
    history.events.clear()
    assert history.catch_up().events == []


def test_a_history_whose_lines_an_editor_trimmed(history):
    history.append(b"# aider chat started at 2026-03-02 09:00:00\n\n#### One.\n\nTwo.\n\n> Cost\n")
    assert history.said == [("prompt", "One."), ("reply", "Two.")]


def test_a_committed_history_is_somebody_elses_unless_owned(history):
    history.path.write_bytes(HISTORY)
    assert [(m.author, m.text) for _, m in read_export(history.path)] == SAID
    for command in (["init", "-q"], ["add", "-f", history.path.name]):
        subprocess.run(["git", *command], cwd=history.path.parent, check=True)
    assert {author for author, _ in history.catch_up().authors} == {"other", "script"}
    assert [(m.author, m.text) for _, m in read_export(history.path, own=True)] == SAID
