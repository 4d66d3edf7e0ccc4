import json
import tracemalloc

import pytest

from claude_mem.tasks.admit import admit
from claude_mem.tasks.formats.tools import excerpt
from claude_mem.tasks.records import Action
from tests.formats.support import call, codex, copilot, event, header, item, jsonl, line, result

PATCH = "*** Begin Patch\n*** Update File: a.py\n+x\n*** Add File: /etc/b.py\n+y\n*** End Patch"
PATCHED = [("change", "/home/dev/shop/a.py"), ("change", "/etc/b.py")]


def test_claude_codes_commands_and_files(transcript):
    for each in (
        line("a", "Go.", gitBranch="tax"),
        call("1", "Bash", {"command": "make docs"}),
        call("2", "Bash", {"command": "make lint"}),
        result("2", "clean"),
        result("1", "Exit code 2\nno rule", error=True),
        call("3", "Read", {"file_path": "/home/dev/shop/a.py"}),
        result("3", "contents"),
        call("4", "Write", {"file_path": "b.py", "content": "contents"}),
        call("5", "Edit", {"file_path": "c.py"}),
        result("5", "<tool_use_error>String not found</tool_use_error>", error=True),
        call("6", "Bash", {"command": "sleep 9"}),
    ):
        transcript.append(jsonl(json.loads(each)))
    assert transcript.work == [
        ("command", "make docs", True, "Exit code 2\nno rule"),
        ("command", "make lint", False, "clean"),
        ("read", "/home/dev/shop/a.py"),
        ("change", "/home/dev/shop/b.py"),
        ("command", "sleep 9"),
    ]
    assert {session.branch for session in transcript.sessions} == {"tax"}
    assert "sleep" not in transcript.cursor
    assert "contents" not in str(transcript.events)


@pytest.mark.parametrize(
    "ending",
    [
        result("1", "The user doesn't want to proceed with this tool use.", error=True),
        result("1", "Exit code 137\n[Request interrupted by user for tool use]", error=True),
        result("1", "Permission to use Bash has been denied.", error=True),
        result("1", "half", toolUseResult={"interrupted": True}),
        result("1", "Command running in background with ID: b1"),
    ],
    ids=len,
)
def test_a_command_that_did_not_end_has_no_outcome(transcript, ending):
    transcript.append(call("1", "Bash", {"command": "make"}) + ending)
    assert transcript.work == [("command", "make")]


def test_a_fork_keeps_a_calls_id(transcript):
    for session in ("one", "two"):
        transcript.append(call("toolu_" + "a" * 24, "Bash", {"command": "ls"}, sessionId=session))
    assert [action.id for action in transcript.of_type(Action)] == ["toolu_" + "a" * 24] * 2


def test_a_huge_result_is_cut_in_bounded_memory(transcript):
    output = "first\n" + "<b> and more\n" * 1_500_000 + "last"
    transcript.path.write_bytes(
        call("1", "Bash", {"command": "make"}) + result("1", output, error=True) + line("b", "On.")
    )
    tracemalloc.start()
    transcript.catch_up()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    [(_, _, _, kept)] = transcript.work
    assert set(kept.split("\n")) == {"first", "<b> and more", "…", "last"}
    assert len(kept) < 3010
    assert transcript.texts == ["On."]
    assert peak < 6 * len(output)


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "Canary7x" * 4 + "Cana",
        "Authorization: Bearer " + "Canary7x" * 4,
        "<private>\n" + "Canary\n" * 30 + "</private>",
        "-----BEGIN PRIVATE KEY-----\n" + ("Canary7x" * 8 + "\n") * 9 + "-----END PRIVATE KEY-----",
    ],
    ids=len,
)
@pytest.mark.parametrize("filler", [" ", "\n"])
def test_no_cut_leaves_part_of_a_secret(secret, filler):
    for shift in range(0, len(secret), 1 + len(secret) // 12):
        start, end = (f"a{filler}" * ((size - shift) // 2) for size in (1000, 2000))
        output = f"{start}{secret}{filler}{f'b{filler}' * 4000}{secret}{filler}{end}"
        assert "anary" not in admit(excerpt(output, failed=True))


def test_binary_or_unbroken_output_leaves_nothing():
    assert excerpt(bytes(range(256)).decode(errors="replace") * 9, failed=False) == ""
    assert excerpt("A" * 9000, failed=True) == "…"


def called(id, tool, **given):
    return codex(
        "response_item", type="function_call", call_id=id, name=tool, arguments=json.dumps(given)
    )


def custom(id, tool, text):
    return codex("response_item", type="custom_tool_call", call_id=id, name=tool, input=text)


def returned(id, output):
    return codex("response_item", type="function_call_output", call_id=id, output=output)


FAILED = [("command", "make", True, "no rule")]
EXECUTION = {"command": ["/bin/sh", "-lc", "make"], "aggregated_output": "no rule", "exit_code": 2}
EXITED = "Wall time: 1\nProcess exited with code 2\nOutput:\nno rule"
SCRIPT = custom("1", "exec", 'text(await tools.exec_command({cmd:"make"}))')
PRINTED = returned("1", [{"type": "input_text", "text": '{"exit_code":2,"output":"no rule"}'}])


@pytest.mark.parametrize(
    ("records", "work"),
    [
        ([called("1", "exec_command", cmd="make"), returned("1", EXITED)], FAILED),
        (
            [
                called("1", "shell_command", command="make"),
                returned("1", "Exit code: 0\nOutput:\nExit code: 1"),
            ],
            [("command", "make", False, "Exit code: 1")],
        ),
        (
            [
                called("1", "shell", command=["bash", "-lc", "make"]),
                returned("1", '{"output":"no rule","metadata":{"exit_code":2}}'),
            ],
            FAILED,
        ),
        (
            [
                called("1", "exec_command", cmd="make"),
                returned("1", "Process running with session ID 7\nOutput:\n"),
                called("2", "write_stdin", session_id=7),
                returned("2", EXITED),
            ],
            FAILED,
        ),
        (
            [called("1", "exec_command", cmd="make"), returned("1", "aborted by user")],
            [("command", "make")],
        ),
        ([SCRIPT, PRINTED], FAILED),
        (
            [item("UserMessage"), SCRIPT, item("CommandExecution", id="e", **EXECUTION), PRINTED],
            FAILED,
        ),
        (
            [
                called("1", "exec_command", cmd="cat a.py"),
                event(
                    "exec_command_end",
                    call_id="1",
                    exit_code=0,
                    cwd="/srv",
                    parsed_cmd=[{"type": "read", "path": "a.py"}],
                ),
            ],
            [("command", "cat a.py", False, ""), ("read", "/srv/a.py")],
        ),
        ([custom("1", "apply_patch", PATCH), returned("1", "Success. Updated")], PATCHED),
        ([custom("1", "apply_patch", PATCH), returned("1", "apply_patch failed")], []),
        ([called("1", "shell", command=["apply_patch", PATCH])], PATCHED),
        ([custom("1", "exec", f"await tools.apply_patch({json.dumps(PATCH)})")], PATCHED),
        ([item("FileChange", id="1", changes={"a.py": {}, "/etc/b.py": {}})], PATCHED),
    ],
)
def test_codex_in_each_of_its_ways(transcript, records, work):
    for record in (header(), event("user_message", message="Go."), *records):
        transcript.append(jsonl(record))
    assert transcript.work == work


def test_geminis_calls_are_emitted_once_though_their_message_is_rewritten(transcript):
    def message(status, output):
        response = [{"functionResponse": {"response": {"output": output}}}]
        shell = {"id": "1", "name": "run_shell_command", "args": {"command": "make"}}
        edit = {"id": "2", "name": "replace", "args": {"file_path": "/a.py"}, "status": "success"}
        calls = [shell | {"status": status, "result": response}, edit]
        return {"id": "m", "type": "gemini", "content": "", "toolCalls": calls}

    done = message("success", "Output: no rule\nExit Code: 2\nProcess Group PGID: 7")
    transcript.append(jsonl(message("scheduled", ""), done, done))
    assert transcript.work == [
        ("command", "make", True, "no rule\nExit Code: 2"),
        ("change", "/a.py"),
    ]
    assert len(transcript.events) == 3
    assert transcript.append(jsonl({"$rewindTo": "m"})).work == []


def test_copilots_calls(transcript):
    def start(id, tool, **given):
        return copilot("tool.execution_start", toolCallId=id, toolName=tool, arguments=given)

    exited = {"content": "no rule\n<exited with exit code 2>"}
    records = jsonl(
        copilot("session.start", context={"cwd": "/home/dev/shop"}),
        start("1", "bash", command="make"),
        copilot("tool.execution_complete", toolCallId="1", success=True, result=exited),
        start("2", "view", path="/a.py"),
        start("3", "edit", path="/b.py"),
        copilot("tool.execution_complete", toolCallId="3", success=False),
    )
    assert transcript.append(records).work == [*FAILED, ("read", "/a.py")]


def test_cursors_calls(transcript):
    content = [
        {"type": "tool_use", "name": "Shell", "input": {"command": "make"}},
        {"type": "tool_use", "name": "ApplyPatch", "input": PATCH},
    ]
    transcript.append(jsonl({"role": "assistant", "message": {"content": content}}))
    assert transcript.work == [("command", "make"), ("change", "a.py"), ("change", "/etc/b.py")]
