import hashlib
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import zstandard

from claude_mem.tasks.formats import is_transcript
from claude_mem.tasks.records import Compacted, Recalled
from tests.formats.support import FRAME, SAMPLES, Capture, read

SAID = {
    "claude_code.jsonl": [
        ("prompt", "Store prices as whole cents."),
        ("reply", "I will read the price module first."),
        ("prompt", "金额一律向下取整。"),
        ("answer", "Which currency? → Euro\nMigrate old rows? → Yes"),
        ("plan", "# Plan\n\nAdd a cents column."),
        ("correction", "Keep the old column too."),
        ("prompt", "Round only when printing."),
        ("recap", "Prices move to cents."),
        ("prompt", "/review the tax rules"),
        ("plan", "# Tax\n\nOne rate a country."),
        ("reply", "Prices are now whole cents."),
    ],
    "codex.jsonl": [
        ("prompt", "Carts expire after a day."),
        ("reply", "I will look at the cart."),
        ("answer", "Where do carts live? → Redis"),
        ("plan", "# Plan\n\nSet a TTL."),
        ("reply", "Carts now expire."),
        ("prompt", "购物车最多放五十件商品。"),
        ("reply", "I will add the limit."),
    ],
    "gemini.jsonl": [
        ("prompt", "Ship orders in batches. See @ship.py"),
        ("reply", "Batching runs hourly."),
        ("recap", "Orders ship in batches."),
        ("prompt", "周末不发货。"),
    ],
    "gemini_legacy.json": [
        ("prompt", "Labels are printed in A6."),
        ("reply", "The template is A6 now."),
    ],
    "copilot.jsonl": [
        ("prompt", "Refunds need a reason."),
        ("reply", "One question first."),
        ("answer", "Free text or a list? → A list"),
        ("reply", "退款原因已改为列表。"),
    ],
    "cursor.jsonl": [
        ("prompt", "Count stock nightly."),
        ("reply", "I will add a job."),
        ("plan", "# Plan\n\nRun at two."),
        ("reply", "库存每晚盘点。"),
    ],
    "cursor.txt": [
        ("prompt", "Coupons never stack."),
        ("reply", "I will check the coupons."),
        ("reply", "Only the best coupon applies."),
    ],
}


@pytest.mark.parametrize("sample", SAID)
@pytest.mark.parametrize(
    "save", [bytes, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), bytes.rstrip]
)
def test_a_sample_is_read_under_any_name_however_it_is_saved(transcript, sample, save):
    transcript.append(save((SAMPLES / sample).read_bytes()))
    assert [(kind, text.replace("\r", "")) for kind, text in transcript.said] == SAID[sample]
    assert transcript.skipped == 0
    assert not any(text[:12] in transcript.cursor for text in transcript.texts)


@pytest.mark.parametrize("sample", [name for name in SAID if name.endswith(".jsonl")])
@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": "), (" , ", " : ")])
@pytest.mark.parametrize("sort_keys", [False, True])
def test_long_lines_read_the_same_in_any_layout(transcript, sample, separators, sort_keys):
    for line in (SAMPLES / sample).read_bytes().splitlines():
        record = json.loads(line) | {"padding": "x" * 500}
        line = json.dumps(record, separators=separators, sort_keys=sort_keys)
        transcript.append(f"{line}\n".encode())
    expected = read(SAMPLES / sample)
    assert [sorted(text.split("\n")) for text in transcript.texts] == [
        sorted(text.split("\n")) for text in expected.texts
    ]
    assert list(map(type, transcript.events)) == list(map(type, expected.events))


@pytest.mark.parametrize(
    ("sample", "client", "cwd", "remote"),
    [
        ("claude_code.jsonl", "claude-code", "/home/dev/shop", None),
        ("codex.jsonl", "codex", "/home/dev/shop", "https://git.example/team/shop.git"),
        ("copilot.jsonl", "copilot", "/home/dev/shop", "https://github.com/team/shop"),
        ("gemini.jsonl", "gemini", None, None),
    ],
)
def test_session_injections_and_compaction(sample, client, cwd, remote):
    capture = read(SAMPLES / sample)
    [session] = {replace(each, prompt_cwd=None) for each in capture.sessions}
    assert (session.client, session.cwd, session.remote) == (client, cwd, remote)
    assert session.id.endswith("-0000-4000-8000-000000000000")
    assert {event.text for event in capture.of_type(Recalled)} == {FRAME}
    assert len(capture.of_type(Compacted)) == 1


@pytest.mark.parametrize("sample", ["codex.jsonl", "gemini.jsonl", "cursor.jsonl"])
def test_short_or_missing_ids_differ_between_sessions(transcript, sample):
    transcript.append((SAMPLES / sample).read_bytes().replace(b"-4000-", b"-4111-"))
    ids = {id for _, id in transcript.rows}
    assert ids
    assert ids.isdisjoint(id for _, id in read(SAMPLES / sample).rows)


def test_a_codex_fork_keeps_the_ids_of_the_turns_it_replays(transcript):
    header = {"type": "session_meta", "payload": {"id": "fork", "cwd": "/home/dev/shop"}}
    transcript.append(json.dumps(header).encode() + b"\n" + (SAMPLES / "codex.jsonl").read_bytes())
    assert list(transcript.rows) == [("fork", id) for _, id in read(SAMPLES / "codex.jsonl").rows]


@pytest.mark.parametrize(
    ("sample", "main", "subagent"),
    [("codex.jsonl", b'"vscode"', b'{"subagent":{}}'), ("gemini.jsonl", b'"main"', b'"subagent"')],
)
def test_a_subagents_file_gives_nothing(transcript, sample, main, subagent):
    assert transcript.append((SAMPLES / sample).read_bytes().replace(main, subagent)).events == []


def test_a_packed_file_is_read_in_steps_and_gives_way_to_the_plain_one(tmp_path, monkeypatch):
    monkeypatch.setattr("claude_mem.tasks.formats.transcript.STEP_BYTES", 300)
    packed = Capture(tmp_path / "rollout.jsonl.zst")
    packed.append(zstandard.compress((SAMPLES / "codex.jsonl").read_bytes()))
    assert packed.said == SAID["codex.jsonl"]
    assert is_transcript(packed.path)
    (tmp_path / "rollout.jsonl").touch()
    assert not is_transcript(packed.path)


def test_a_damaged_packed_file_is_counted(tmp_path):
    assert Capture(tmp_path / "rollout.jsonl.zst").append(b"not packed at all").skipped == 1


@pytest.mark.parametrize("note", [".project_root", "slug", "hash"])
def test_gemini_takes_its_folder_from_the_clients_notes(tmp_path, note):
    cwd = "/home/dev/shop"
    folder = hashlib.sha256(cwd.encode()).hexdigest() if note == "hash" else "shop"
    chats = tmp_path / "tmp" / folder / "chats"
    chats.mkdir(parents=True)
    if note == ".project_root":
        (chats.parent / note).write_text(cwd + "\n")
    else:
        (tmp_path / "projects.json").write_text(json.dumps({"projects": {cwd: "shop"}}, indent=2))
    [session] = read(Path(shutil.copy(SAMPLES / "gemini.jsonl", chats))).sessions
    assert session.cwd == cwd


def test_cursor_finds_its_folder_unless_two_have_its_dashed_name(tmp_path):
    workspace = tmp_path / "my-shop.web"
    workspace.mkdir()
    folder = tmp_path / re.sub(r"[\W_]+", "-", str(workspace)).strip("-") / "agent-transcripts"
    folder.mkdir(parents=True)
    path = Path(shutil.copy(SAMPLES / "cursor.jsonl", folder))
    assert [session.cwd for session in read(path).sessions] == [str(workspace)]
    (tmp_path / "my" / "shop-web").mkdir(parents=True)
    assert [session.cwd for session in read(path).sessions] == [None]


@pytest.mark.parametrize(
    "content",
    [b"", b"# notes\n", b'{"level":"info"}\n[1]\n', b'{\n  "info": {},\n  "messages": []\n}'],
)
def test_a_file_of_another_kind_gives_nothing(transcript, content):
    transcript.append(content)
    assert (transcript.events, transcript.skipped) == ([], 0)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("projects/-shop/one.jsonl", True),
        ("chats/shop/one.jsonl", True),
        ("shop/chats/session-1.json", True),
        ("shop/agent-transcripts/one.txt", True),
        ("shop/notes.txt", False),
        ("shop/logs.json", False),
        ("history.jsonl", False),
        ("-shop/agent-1a2b3c4d.jsonl", False),
        ("-shop/one/subagents/workflows/w/two.jsonl", False),
        ("-shop/one/tool-results/out.jsonl", False),
        ("chats/cccccccc-0000-4000-8000-000000000000/two.jsonl", False),
        ("chats/session-1.jsonl.unreadable-17", False),
    ],
)
def test_transcripts_are_known_by_name(path, expected):
    assert is_transcript(Path("/home/dev") / path) is expected
