import json
import os
from pathlib import Path

import pytest

from claude_mem.tasks.admit import admit
from claude_mem.tasks.formats import is_transcript
from claude_mem.tasks.records import Message
from tests.formats.support import read

DATA = Path(os.environ.get("CLAUDE_MEM_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
pytestmark = pytest.mark.skipif(
    not (DATA / "transcripts").is_dir(), reason="set CLAUDE_MEM_TEST_DATA to the real transcripts"
)


def captures(folder):
    return [read(path) for path in sorted((DATA / folder).rglob("*")) if is_transcript(path)]


def labels(name):
    return [json.loads(line) for line in (DATA / "labels" / name).read_bytes().splitlines()]


@pytest.mark.parametrize("folder", ["codex", "gemini", "cursor", "copilot-cli"])
def test_every_file_gives_prompts_of_its_client(folder):
    found = captures(f"transcripts/{folder}")
    assert found
    for capture in found:
        assert {session.client for session in capture.sessions} == {folder.removesuffix("-cli")}
        assert "prompt" in dict(capture.said)
        assert capture.skipped == 0


def test_no_file_of_the_current_clients_is_said_to_have_a_problem():
    assert {capture.problem for capture in captures("fresh")} == {""}


def test_no_injected_text_survives():
    texts = [text for capture in captures("fresh") for text in capture.texts]
    assert len(texts) > 50
    assert not [text for text in texts if "MEMO-" in text]


def test_every_labelled_answer_is_kept():
    kept = {m.id: admit(m.text) for c in captures("transcripts") for m in c.rows.values()}
    for question in labels("recall.jsonl"):
        for evidence in question.get("evidence") or []:
            text = kept[evidence["uuid"]].lower()
            assert any(key.lower() in text for key in question["answer_keys"])


def test_every_durable_prompt_is_read_as_the_users():
    roles = {m.id: m.role for c in captures("transcripts") for m in c.of_type(Message)}
    durable = [each["uuid"] for each in labels("extraction.jsonl") if each["label"] == "durable"]
    assert {roles.get(uuid) for uuid in durable} == {"user"}
