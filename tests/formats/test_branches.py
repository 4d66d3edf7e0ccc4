import json
from itertools import permutations

import pytest
import zstandard

from claude_mem.tasks.formats import read_export
from claude_mem.tasks.records import Message, TakenBack
from tests.formats.support import Capture, call, codex, event, header, item, jsonl, line, result


def prompt(id, parent):
    return line(id, id, parentUuid=parent)


def reply(id, parent):
    return line(id, id, "assistant", parentUuid=parent)


def hook(id, parent):
    return jsonl({"type": "attachment", "uuid": id, "parentUuid": parent, "sessionId": "s"})


A = [prompt("A", None), reply("a", "A")]
B = [
    prompt("B", "a"),
    call("1", "Bash", {"command": "make"}, parentUuid="B"),
    result("1", "built", parentUuid="call-1"),
    reply("b", "result-1"),
]
C = [prompt("C", "a"), reply("c", "C")]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ([*A, *B, *C], "AaCc"),
        ([*A, *B, *C, prompt("D", "c")], "AaCcD"),
        ([*A, *B, *C, hook("h", "b")], "AaCc"),
        ([*A, *B, *C, prompt("D", "b")], "AaBbCcD"),
        ([*A, *B, *C, hook("h", "b"), prompt("D", "h")], "AaBbCcD"),
        ([*A, B[0], C[0], *B[1:], C[1]], "AaBbCc"),
        ([*A, *B, *C, prompt("E", "a"), prompt("D", "b")], "AaBbDE"),
        ([*A, *B, *C, prompt("D", "b"), prompt("E", "c"), prompt("F", "b")], "AaBbCcEF"),
        ([*A, *B, prompt("D", "b"), prompt("E", "b"), *C, reply("e", "E")], "AaBbCcEe"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("at_once", [True, False])
def test_a_rewind_takes_back_its_branch_and_two_windows_do_not(transcript, lines, kept, at_once):
    for piece in [b"".join(lines)] if at_once else lines:
        transcript.append(piece)
    assert sorted(transcript.texts) == sorted(kept)
    assert transcript.work == ([("command", "make", False, "built")] if "B" in kept else [])


def test_a_rewind_reaches_every_action_of_a_long_turn_and_what_was_pasted(transcript):
    transcript.append(line("B", "<pasted_content>A log.</pasted_content>", parentUuid="a"))
    transcript.append(b"".join(call(str(n), "Read", {"file_path": "a"}) for n in range(300)))
    assert (len(transcript.work), transcript.texts) == (300, ["A log."])
    assert (transcript.append(C[0]).work, transcript.texts) == ([], ["C"])


def test_codex_rolls_back_actions(transcript):
    make = codex(
        "response_item", type="function_call", call_id="1", name="shell", arguments='{"cmd":"make"}'
    )
    assert transcript.append(jsonl(header(), event("user_message", message="Go."), make)).work
    assert transcript.append(jsonl(event("thread_rolled_back", num_turns=1))).work == []


def rollout(first, texts):
    base = (
        {"history_base": {"thread_id": "thread", "end_ordinal_exclusive": first}} if first else {}
    )
    records = [header(**base), *(item("UserMessage", text, id=text * 36) for text in texts)]
    return jsonl(*(record | {"ordinal": n} for n, record in enumerate(records, first)))


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize(("last_cut", "kept"), [(4, "ADF"), (2, "AF"), (0, "F")])
def test_a_codex_revert_holds_in_any_order_of_reading(tmp_path, order, last_cut, kept):
    files = [
        (tmp_path / "2026/03/01/rollout-1-thread.jsonl.zst", zstandard.compress(rollout(0, "ABC"))),
        (tmp_path / "2026/03/02/rollout-2-thread_x.jsonl", rollout(2, "DE")),
        (tmp_path / "2026/03/02/rollout-3-thread_y.jsonl", rollout(last_cut, "F")),
    ]
    for path, content in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    rows = {}
    for number in order:
        capture = Capture(files[number][0])
        capture.rows = rows
        capture.catch_up()
    assert sorted(capture.texts) == list(kept)


def test_a_codex_revert_takes_back_what_was_already_read(tmp_path):
    old = Capture(tmp_path / "rollout-1-thread.jsonl").append(rollout(0, "ABC"))
    new = Capture(tmp_path / "rollout-2-thread_x.jsonl")
    new.rows = old.rows
    assert new.append(rollout(2, "D")).texts == ["A", "D"]


@pytest.mark.parametrize(("leaf", "kept"), [(None, "AaCc"), ("b", "AaBb")])
def test_an_exports_abandoned_branch_goes(tmp_path, leaf, kept):
    messages = [
        {"uuid": id, "parent_message_uuid": parent, "text": id, "sender": sender}
        for id, parent, sender in zip("AaBbCc", "0AaBaC", ["human", "assistant"] * 3, strict=True)
    ]
    chat = {"uuid": "chat", "current_leaf_message_uuid": leaf, "chat_messages": messages}
    (tmp_path / "export").write_text(json.dumps([chat]))
    events = [each for _, each in read_export(tmp_path / "export")]
    assert [each.text for each in events if isinstance(each, Message)] == list(kept)
    [taken] = [each for each in events if isinstance(each, TakenBack)]
    assert set(taken.ids) & set("AaBbCc") == set("AaBbCc") - set(kept)
