import json
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.tasks.admit import admit
from claude_mem.tasks.formats import read_transcript
from claude_mem.tasks.formats.lines import MAX_LINE_BYTES
from claude_mem.tasks.formats.transcript import STEP_BYTES
from tests.formats.support import SAMPLES, Capture, line, read

LINE_SAMPLES = sorted(path.name for path in SAMPLES.glob("*.jsonl"))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


@pytest.mark.parametrize("sample", [*LINE_SAMPLES, "gemini_legacy.json", "cursor.txt"])
@seeded
@given(data=st.data())
def test_any_split_of_a_files_growth_gives_the_same_rows(sample, data):
    content = (SAMPLES / sample).read_bytes()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(content)), max_size=100)))
    with tempfile.TemporaryDirectory() as folder:
        grown = Capture(Path(folder) / sample)
        for start, end in zip([0, *cuts], [*cuts, len(content)], strict=True):
            grown.append(content[start:end])
        whole = read(grown.path)
    assert (list(grown.rows), grown.said, grown.skipped) == (list(whole.rows), whole.said, 0)


@pytest.mark.parametrize("sample", ["claude_code.jsonl", "codex.jsonl", "gemini.jsonl"])
def test_growing_byte_by_byte_gives_each_event_once(transcript, sample):
    for byte in (SAMPLES / sample).read_bytes():
        transcript.append(bytes([byte]))
    assert transcript.events == read(transcript.path).events


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


WRONG = [None, True, -1, 10**400, float("nan"), "", "\ud800\0", [], [[]], [None, 1], {}, {"a": []}]


@pytest.mark.parametrize("sample", LINE_SAMPLES)
@seeded
@given(data=st.data())
def test_fields_of_any_type_never_raise(sample, data):
    records = [json.loads(each) for each in (SAMPLES / sample).read_bytes().splitlines()]
    for parent, key in data.draw(st.lists(st.sampled_from(list(places(records))), max_size=30)):
        parent[key] = data.draw(st.sampled_from(WRONG))
    with tempfile.TemporaryDirectory() as folder:
        capture = Capture(Path(folder) / sample)
        capture.append("\n".join(map(json.dumps, records)).encode())
    for (session, id), message in capture.rows.items():
        assert b"\0" not in f"{session}{id}{admit(message.text)}".encode()
        assert 0 < message.time < 1e12


@pytest.mark.parametrize(
    "broken",
    [
        b"{not json}",
        b"\xff\xfe\x00garbage",
        b"[1, 2]",
        b'{"n":' + b"9" * 5000 + b"}",
        b'{"a":' * 100_000,
        line("x", [{"type": "tool_result", "content": "cut off " * 100}])[:-50],
    ],
    ids=["syntax", "binary", "no object", "long number", "deep", "cut tool result"],
)
def test_a_broken_line_is_counted_and_the_rest_is_read(transcript, broken):
    transcript.append(line("a", "One.") + broken + b"\n\n" + b'{"type":"new-kind"}\n')
    transcript.append(line("b", "Two."))
    assert (transcript.texts, transcript.skipped) == (["One.", "Two."], 1)


def test_odd_characters_do_not_lose_a_message(transcript):
    raw = line("b", "TwoX.").replace(b"X", b"\0")
    transcript.append(line("a", "One\ud83d.") + b"\0\0\0" + raw)
    assert list(map(admit, transcript.texts)) == ["One.", "Two."]


def test_a_truncated_file_loses_nothing_and_is_followed_again(transcript):
    transcript.append(line("a", "One.") + line("b", "Two."))
    transcript.path.write_bytes(line("a", "One."))
    assert transcript.catch_up().append(line("c", "Three.")).texts == ["One.", "Two.", "Three."]


@pytest.mark.parametrize("more", [b"", line("c", "Three.")], ids=["same size", "longer"])
def test_a_rewritten_file_is_read_again(transcript, more):
    transcript.append(line("a", "One.") + line("b", "Two."))
    transcript.path.write_bytes(line("a", "Uno.") + line("b", "Two.") + more)
    assert transcript.catch_up().texts[:2] == ["Uno.", "Two."]


def test_a_replaced_file_is_read_again_though_its_ends_are_the_same(transcript):
    start, end = line("a", "start " * 1000), line("c", "end " * 2000)
    transcript.append(start + line("b", "Two.") + end)
    replacement = transcript.path.with_suffix(".new")
    replacement.write_bytes(start + line("b", "Dos.") + end + line("d", "Four."))
    replacement.replace(transcript.path)
    assert transcript.catch_up().texts[1] == "Dos."


def test_one_more_turn_reads_only_that_turn_from_a_small_cursor(transcript):
    transcript.append(
        b"".join(line(f"{n:036}", f"Turn {n}.", parentUuid=f"p{n}") for n in range(3000))
    )
    assert len(transcript.cursor) < 10_000
    transcript.events.clear()
    assert [event.text for event in transcript.append(line("z", "Last.")).events] == ["Last."]


def test_huge_lines_are_read_in_bounded_steps_and_memory(transcript):
    image = {"type": "image", "source": {"data": "A" * (20 << 20)}}
    with transcript.path.open("wb") as file:
        file.write(line("a", [image, {"type": "text", "text": "One."}]))
        file.seek(8 * MAX_LINE_BYTES, 1)  # a hole, which reads as one long line of NULs
        file.write(b"\n" + line("b", "Two."))
    first = read_transcript(transcript.path, None)
    assert first.more
    assert json.loads(first.cursor)["lines"]["offset"] < STEP_BYTES + MAX_LINE_BYTES
    tracemalloc.start()
    transcript.catch_up()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (transcript.texts, transcript.skipped) == (["One.", "Two."], 1)
    assert peak < 4 * MAX_LINE_BYTES
