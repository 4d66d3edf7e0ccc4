import json

from benchmarks.replay.driver import live
from benchmarks.replay.history import History
from benchmarks.replay.measures import Moment, Replay, score, table


def prompt(id, injected="", session=1, **label):
    return Moment("prompt", session, {"id": f"prompt-{id:>08}"}, label, injected)


def failure(injected="", **label):
    return Moment("failure", 1, {}, label, injected)


def start(injected=""):
    return Moment("start", 1, {}, {}, injected)


def memory(id, type="decision", status="active", **more):
    return {"message": f"prompt-{id:>08}", "type": type, "status": status, **more}


def scored(*moments, memories=()):
    return score([Replay("made-up", list(moments), list(memories))])


def test_help_counts_all_that_was_told_since_the_last_start():
    rule, fix = {"kind": "rule", "keys": ["yarn", "PNPM"]}, {"kind": "fix", "keys": ["retry"]}
    scores = scored(
        start("Use pnpm."),
        prompt("a", needs=rule),
        prompt("b", needs=fix),
        prompt("c", "Retry once.", needs=fix),
        start(),
        prompt("d", needs=rule),
    )
    assert scores["Helped"] == [True, False, True, False]
    assert scores["Helped: rule"] == [True, False]
    assert scores["Characters of a brief"] == [9, 0]
    assert scores["Characters for a prompt"] == [0, 0, 11, 0]


def test_wanted_counts_injections_and_quiet_counts_unlabelled_prompts_after_the_first_session():
    scores = scored(
        prompt("a", session=0),
        prompt("b", "Noise."),
        prompt("c", "A reminder.", may=True),
        prompt("d", may=True),
        prompt("e", unsure=True),
    )
    assert scores["Wanted"] == [False, True]
    assert scores["Quiet"] == [False, True]


def test_failures_that_are_unsure_or_have_no_keys_are_left_out():
    again = {"keys": ["quote"]}
    scores = scored(
        failure(again=again),
        failure("Quote the glob."),
        failure(again=again),
        failure(again={"keys": []}),
        failure(unsure=True),
        failure(),
    )
    assert scores["Cured"] == [False, True]
    assert scores["Quiet on failures"] == [False, True]


def test_extraction_leaves_out_summaries_suggestions_and_unsure_prompts():
    lasting = [{"type": "decision"}]
    scores = scored(
        prompt("a", lasting=lasting),
        prompt("b", lasting=lasting, replaces="0000000a"),
        prompt("c", lasting=lasting, replaces="0000000b"),
        prompt("d"),
        prompt("e", unsure=True),
        memories=[
            memory("a", status="superseded"),
            memory("b", type="summary"),
            memory("c", suggested=True),
            memory("d"),
            memory("e"),
        ],
    )
    assert scores["Extraction precision"] == [True, False]
    assert scores["Extraction recall"] == [True, False, False]
    assert scores["Changed"] == [True, False]
    assert "Extraction F1 0.40 Changed 0.50 1 of 2" in " ".join(table(scores).split())


def test_a_history_is_lived_through_the_daemon(home):
    def said(id, kind, text):
        return {"id": id, "kind": kind, "text": text}

    def tool(id, name, error=False, **given):
        return {"id": id, "kind": "tool", "name": name, "input": given, "error": error}

    first = [
        said("00000001", "user", "From now on, always use pnpm in this project, never npm."),
        said("00000002", "assistant", "Understood."),
    ]
    second = [
        said("00000003", "user", "/deps add a date library"),
        tool("00000004", "apply_patch", file_path="package.json"),
        tool("00000005", "exec_command", error=True, command="npm i") | {"output": "EACCES"},
        said("00000006", "compaction", "The user asked for a date library."),
    ]
    history = History(
        "made-up",
        [
            {"session": "first", "branch": None, "events": first},
            {"session": "second", "branch": "dates", "events": second},
        ],
        {
            "00000001": {"lasting": [{"type": "preference"}]},
            "00000003": {"needs": {"kind": "rule", "keys": ["pnpm"]}},
        },
    )
    inputs = []

    replay = live(history, home, lambda moment, stdin: inputs.append(stdin))

    scores = score([replay])
    assert scores["Helped"] == scores["Extraction recall"] == [True]
    assert [one.get("source") or one.get("error") or one["prompt"] for one in inputs[2:]] == [
        "startup",
        "/deps add a date library",
        "EACCES",
        "compact",
    ]
    [path] = home.transcripts.glob("*/second.jsonl")
    brief, *records = map(json.loads, path.read_text().splitlines())
    assert brief["attachment"]["content"] == [replay.moments[2].injected]
    command, edit, _, run, result, _ = (r["message"]["content"] for r in records if "message" in r)
    assert "<command-args>add a date library</command-args>" in command
    assert edit[0]["input"] == {"file_path": str(home.project() / "package.json")}
    assert (run[0]["name"], result[0]["tool_use_id"]) == ("Bash", run[0]["id"])
