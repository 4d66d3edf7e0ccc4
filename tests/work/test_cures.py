import json

import pytest

from tests.helpers import files_holding, hook, injected, memories
from tests.work.support import Worker

ERROR = "bash: line 1: python: command not found"
CURE = "`python gen.py` failed. Only python3 is installed here. What worked: `python3 gen.py`."


def mend(home, app, days_ago=3):
    worker = Worker(home, app, "Generate the fixtures", days_ago).fail("python gen.py", ERROR)
    worker.say("Only python3 is installed here.").run("python3 gen.py").say("Generated.")
    home.sync()
    return worker


def cures(home):
    return [one for one in memories(home) if one["origin"] == "work"]


def told(reply):
    return reply["hookSpecificOutput"]["additionalContext"] if reply else ""


def fail(home, app, session="now", command="python lint.py", error=ERROR, **fields):
    fields = {"tool_name": "Bash", "tool_input": {"command": command}, "error": error} | fields
    return told(hook(home, "PostToolUseFailure", app, session, **fields))


def test_the_cure_comes_once_with_the_same_failure_in_the_same_project(home, app):
    first = mend(home, app)
    assert [(one["type"], one["text"]) for one in cures(home)] == [("warning", CURE)]
    assert CURE in fail(home, app)
    assert fail(home, app) == ""
    assert CURE in fail(home, app, agent_id="explorer")
    assert fail(home, app, first.session) == ""
    assert fail(home, home.project("other"), "b") == ""
    assert fail(home, app, "b", "pytest", "E   assert 1 == 2\n1 failed") == ""
    assert fail(home, app, "b", tool_name="Read") == fail(home, app, "b", is_interrupt=True) == ""
    assert fail(home, app, "b", tool_input=7) == fail(home, app, "b", error=None) == ""
    assert CURE in fail(home, app, "b", error="x\n" * 5_000_000 + ERROR)


def test_a_cure_is_not_given_to_a_command_that_has_just_tried_it(home, app):
    error, setup = "Error: connect ECONNREFUSED 127.0.0.1:5432", "docker compose up -d db"
    Worker(home, app, "Run the tests", 3).fail("npm test", error).run(setup).run("npm test")
    home.sync()
    assert fail(home, app, command=f"{setup} && npm test", error=error) == ""
    assert setup in fail(home, app, command="npm test", error=error)


def test_a_cure_that_was_not_useful_waits_until_it_has_been_needed_again(home, app):
    mend(home, app)
    (cure,) = cures(home)
    home.ask("dismiss", id=cure["id"])
    assert fail(home, app) == ""
    mend(home, app, days_ago=2)
    assert CURE in fail(home, app)
    assert CURE in injected(home, None, app)
    home.ask("dismiss", id=cure["id"])
    assert CURE not in injected(home, None, app)
    home.ask("pin", id=cure["id"])
    assert CURE in injected(home, None, app)


@pytest.mark.parametrize(
    ("client", "event", "tool", "failed", "worked"),
    [
        ("codex", "PostToolUse", "Bash", ERROR, "bash: line 1 is fine"),
        (
            "gemini",
            "AfterTool",
            "run_shell_command",
            {"llmContent": f"Output: {ERROR}\nExit Code: 127"},
            {"llmContent": f"Output: {ERROR}"},
        ),
    ],
)
def test_a_client_that_tells_of_every_command_hears_only_of_failures(
    home, app, client, event, tool, failed, worked
):
    mend(home, app)
    fields = {"client": client, "tool_name": tool, "tool_input": {"command": "python lint.py"}}
    assert hook(home, event, app, tool_response=worked, **fields) is None
    assert CURE in told(hook(home, event, app, tool_response=failed, **fields))


def test_a_recurring_failure_is_one_cure_in_the_brief_until_the_cure_fails(home, app):
    mend(home, app)
    mend(home, app, 2)
    assert [one["times_said"] for one in cures(home)] == [2]
    assert CURE in told(hook(home, "SessionStart", app))
    Worker(home, app, "Generate them again", 1).fail("python gen.py", ERROR).fail(
        "python3 gen.py", ERROR.replace("python", "python3")
    )
    home.sync()
    assert CURE not in told(hook(home, "SessionStart", app, "later"))
    assert fail(home, app, "later") == ""
    mend(home, app, 0)
    assert CURE in fail(home, app, "later")


def test_a_pasted_error_finds_its_cure(home, app):
    mend(home, app)
    assert CURE in injected(home, f"the build script stops with\n{ERROR}", app)


def test_a_cure_follows_a_conversation_that_is_still_being_written(home, app):
    worker = Worker(home, app, "Build it").fail("make build", "error: no rule for target build")
    worker.run("make all")
    home.sync()
    assert cures(home)[0]["text"].endswith("What worked: `make all`.")
    worker.edit(app / "Makefile").run("make build")
    home.sync()
    assert cures(home) == []


def test_a_diagnosis_is_a_suggestion_until_its_failure_comes_back(home, app):
    error = "error: the licence server refused the checkout of feature synth"
    why = "The licence server only hands out synthesis seats within the office network."
    for days_ago, suggested in ((2, True), (1, False)):
        worker = Worker(home, app, "Synthesize the design", days_ago).fail("make synth", error)
        worker.say(why).run("git status")
        home.sync()
        assert [one["suggested"] for one in cures(home)] == [suggested]
    assert why in fail(home, app, command="make synth", error=error)
    Worker(home, app, "Once more").fail("make synth", error).edit(app / "a.v").run("make synth")
    home.sync()
    assert fail(home, app, "later", "make synth", error) == ""


def test_erasing_and_export_reach_a_cure(home, other_home, app, tmp_path):
    worker = mend(home, app)
    (tmp_path / "all.jsonl").write_text(home.run("export").stdout)
    other_home.run("import", tmp_path / "all.jsonl")
    other_home.sync()
    assert [one["text"] for one in cures(other_home)] == [CURE]
    assert CURE in fail(other_home, app)
    other_home.run("forget", "--matching", "python3 gen.py", "--all", "--yes")
    other_home.sync()
    assert files_holding(other_home, "python3 gen.py") == []

    home.run("wipe", "--session", worker.session, "--yes")
    home.sync()
    assert files_holding(home, "gen.py") == []
    assert json.loads(home.run("sessions", "--all", "--json").stdout)["sessions"] == []


def test_a_forgotten_cure_does_not_come_back(home, app):
    worker = mend(home, app)
    home.run("forget", cures(home)[0]["id"], "--yes")
    worker.run("git status")
    home.sync()
    assert cures(home) == [] and fail(home, app) == ""
