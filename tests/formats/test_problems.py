import pytest

from tests.formats.support import SAMPLES, codex, copilot, event, header, jsonl, line

GEMINI = {"sessionId": "s", "projectHash": "0"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (jsonl({"speaker": "me", "words": "We use pnpm."}), "no format"),
        (jsonl({"type": "turn", "sessionId": "s", "words": "We use pnpm."}), "no format"),
        (b"We use pnpm.\n", "no format"),
        (b'{\n  "turns": ["We use pnpm."]\n}', "no format"),
        (line("a", "We use pnpm.", "human"), "no message"),
        (line("a", [{"type": "prose", "prose": "Fine."}], "assistant"), "no message"),
        (jsonl(header(), event("user_said", text="We use pnpm.")), "no message"),
        (jsonl(header(), codex("response_item", type="message", role="assistant")), "no message"),
        (jsonl(GEMINI, {"id": "m", "type": "user", "parts": "We use pnpm."}), "no message"),
        (jsonl(copilot("session.start"), copilot("user.turn", text="Hi.")), "no message"),
        *(
            (line("a", "We use pnpm.").decode().encode(encoding), "UTF-16")
            for encoding in ("utf-16", "utf-16-le", "utf-16-be")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_yields_nothing_says_why_until_it_is_mended(transcript, content, cause):
    assert cause in transcript.append(content).problem
    assert cause in transcript.catch_up().problem
    transcript.path.write_bytes(line("a", "Mended."))
    assert (transcript.catch_up().texts, transcript.problem) == (["Mended."], "")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        line("a", "Half a line")[:40],
        jsonl({"type": "summary", "summary": "Of another"}, {"type": "new", "sessionId": "s"}),
        line("a", "Find it.", isSidechain=True) + line("b", [], "assistant", isSidechain=True),
        line("a", "<command-name>/exit</command-name>"),
        line("a", "<private>All of it.</private>"),
        jsonl(header(), event("task_started"), event("error", message="No network.")),
        jsonl(header(), event("task_started"), event("task_complete", last_agent_message=None)),
        jsonl(header(source={"subagent": {}}), event("task_complete")),
        jsonl(GEMINI, {"id": "m", "type": "info", "content": "Signed in."}),
        jsonl(copilot("session.start"), copilot("session.shutdown")),
    ],
    ids=len,
)
def test_a_file_that_is_rightly_empty_has_no_problem(transcript, content):
    assert (transcript.append(content).texts, transcript.problem) == ([], "")


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.jsonl")), ids=lambda path: path.name)
def test_no_sample_has_a_problem_while_it_grows(transcript, sample):
    assert not any(transcript.append(each).problem for each in sample.read_bytes().splitlines(True))


@pytest.mark.parametrize("folder", ["<cwd>/srv/shop</cwd>", "Current working directory: /srv/shop"])
def test_a_codex_file_of_2025(transcript, folder):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    for record in (
        {"id": "thread", "timestamp": "2025-08-01T00:00:00Z", "instructions": None},
        {"record_type": "state"},
        message("user", "<user_instructions>Be brief.</user_instructions>"),
        message("user", f"<environment_context>\n{folder}\n</environment_context>"),
        message("user", "We use pnpm."),
        {"type": "function_call", "call_id": "1", "name": "shell", "arguments": '{"cmd": "ls"}'},
        message("assistant", "Noted."),
    ):
        transcript.append(jsonl(record))
    assert transcript.said == [("prompt", "We use pnpm."), ("reply", "Noted.")]
    assert transcript.work == [("command", "ls")]
    assert [(each.id, each.cwd) for each in transcript.sessions] == [("thread", "/srv/shop")]
    assert {each.time for each in transcript.events} == {1754006400}


@pytest.mark.parametrize(
    "stamp",
    [
        "Monday, Mar 2, 2026, 5:00 PM (UTC+8)",
        "Monday, March 2, 2026, 12:30 AM (UTC-8:30)",
        "Monday, Mar 2, 2026, 9:00\u202fAM (UTC)",
        "2026-03-02T10:00:00+01:00",
    ],
)
def test_cursors_timestamp_is_the_time_of_the_turn(transcript, stamp):
    prompt = f"<timestamp>{stamp}</timestamp>\n<user_query>Go.</user_query>"
    turns = {"user": prompt, "assistant": "Gone."}.items()
    transcript.append(jsonl(*({"role": r, "message": {"content": text}} for r, text in turns)))
    assert [(each.text, each.time) for each in transcript.events] == [
        ("Go.", 1772442000),
        ("Gone.", 1772442000),
    ]
