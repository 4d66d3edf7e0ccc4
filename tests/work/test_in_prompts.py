"""What the record of the work adds to a prompt's injection."""

import pytest

from benchmarks.harness import Home
from tests.helpers import git, hook, injected, repository
from tests.work.support import Worker

ERROR = "error: externally-managed-environment, pip cannot install into the system Python"


@pytest.fixture(scope="module")
def worked(models):
    with Home() as home:
        app = repository(home.project())
        invoices = Worker(home, app, "Add PDF invoices to the billing page", 3, "pdf-invoices")
        invoices.edit(app / "billing/invoice.py")
        invoices.say("Invoices now render as PDF. The next step is the VAT column.")
        setup = Worker(home, app, "Set up the scraper", 2, "main")
        setup.fail("pip install httpx", ERROR).say(
            "The system Python is locked, so I use the venv."
        )
        setup.run(".venv/bin/pip install httpx").say("The scraper's packages are installed.")
        search = Worker(home, app, "Make product search tolerate typos", 1, "main")
        search.edit(app / "search/fuzzy.py")
        search.say("Search now uses trigram matching. Ranking by popularity is still open.")
        home.sync()
        yield home


@pytest.mark.parametrize("prompt", ["continue", "Carry on from yesterday, please", "接着做吧"])
def test_continuing_gets_the_last_conversations_handoff(worked, prompt):
    first = worked.ask("context", prompt=prompt, cwd=worked.project())["hits"][0]
    assert first["type"] == "handoff"
    assert "search/fuzzy.py" in first["text"]


def test_a_handoff_that_the_brief_held_whole_is_not_given_again(worked):
    app = worked.project()
    assert "search/fuzzy.py" in str(hook(worked, "SessionStart", app, source="startup"))
    assert "search/fuzzy.py" not in str(hook(worked, "UserPromptSubmit", app, prompt="continue"))


def test_the_brief_tells_of_the_last_two_conversations(worked):
    last, before = worked.ask("context", cwd=worked.project())["hits"][-2:]
    assert "trigram" in last["text"]
    assert "scraper" in before["text"]


def test_the_brief_leaves_out_a_conversation_long_before_the_last(home, app):
    for goal, days_ago in (("Set up the scraper", 20), ("Make product search tolerate typos", 1)):
        worker = Worker(home, app, goal, days_ago)
        worker.edit(app / "main.py")
        worker.edit(home.path / "scratch.py")
        worker.say("The change is made in one module, and its tests pass.")
    home.sync()
    (handoff,) = home.ask("context", cwd=app)["hits"]
    assert "typos" in handoff["text"]
    assert handoff["text"].endswith("Files: main.py")


def test_a_prompt_gets_one_handoff_at_most_and_a_question_gets_passages(worked):
    def types(prompt):
        reply = worked.ask("context", prompt=prompt, cwd=worked.project())
        return [hit["type"] for hit in reply["hits"]]

    assert types("continue").count("handoff") == 1
    answer = types("How does product search match typos?")
    assert answer and "handoff" not in answer


def test_the_branch_that_is_checked_out_chooses_the_conversation(worked):
    app = worked.project()
    git("checkout", "-b", "pdf-invoices", cwd=app)
    try:
        assert "VAT" in injected(worked, None, app)
        assert "VAT" in worked.ask("context", prompt="continue", cwd=app)["hits"][0]["text"]
    finally:
        git("checkout", "-", cwd=app)


def test_the_subject_chooses_the_conversation(worked):
    reply = worked.ask("context", prompt="Continue with the PDF invoices", cwd=worked.project())
    assert "VAT" in reply["hits"][0]["text"]


def test_a_failure_that_was_cured_is_not_handed_on(worked):
    reply = worked.ask("context", prompt="Continue setting up the scraper", cwd=worked.project())
    (handoff, *_) = (hit["text"] for hit in reply["hits"] if hit["type"] == "handoff")
    assert "scraper" in handoff
    assert "Failed" not in handoff


def test_an_unrelated_first_prompt_gets_no_handoff(worked):
    assert injected(worked, "Write a limerick about a cat", worked.project()) == ""


@pytest.mark.parametrize(
    "frame", ["I get this: {}", "Why? <pasted_content id='1'>{}</pasted_content>"]
)
def test_a_pasted_error_finds_its_cure(worked, frame):
    assert ".venv/bin/pip" in injected(worked, frame.format(ERROR), worked.project())


def test_a_long_cure_keeps_its_way_in_the_brief_and_comes_whole_with_its_failure(home, app):
    why = (
        "The system Python is managed by the distribution, which refuses to let pip change any of "
        "its packages. This project keeps its own environment in the checkout, so I install there."
    )
    for days_ago in (3, 2):
        worker = Worker(home, app, "Set up the scraper", days_ago)
        worker.fail("pip install httpx selectolax tenacity", ERROR).say(why)
        worker.run(".venv/bin/pip install httpx selectolax tenacity").say("They are installed.")
    home.sync()
    brief = str(hook(home, "SessionStart", app, source="startup"))
    assert "failed. What worked: `.venv/bin/pip install httpx selectolax tenacity`" in brief
    call = {"tool_name": "Bash", "tool_input": {"command": "pip install httpx"}, "error": ERROR}
    assert why in str(hook(home, "PostToolUseFailure", app, **call))
    assert hook(home, "PostToolUseFailure", app, **call) is None
