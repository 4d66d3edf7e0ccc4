import json

import pytest

from benchmarks.harness import Home
from claude_mem.tasks.text.tokens import count_tokens
from tests.helpers import hook, injected

LINT = "Always run the linter before you commit."
CHANGELOG = "Never publish a release without updating the changelog."


@pytest.fixture(scope="module")
def ruled(models):
    with Home() as home:
        app = home.project()
        for days_ago, opening in enumerate(["Tidy the footer.", "Rename the cart module."], 2):
            home.converse(app, opening, "That is done.", LINT, "I will.", days_ago=days_ago)
        home.converse(app, CHANGELOG, "Understood.", days_ago=1)
        home.converse(app, "Staging listens on port 8080.", "Noted.", days_ago=1)
        home.sync()
        yield home


def texts(reply):
    return [hit["text"] for hit in reply["hits"]]


@pytest.mark.parametrize("prompt", ["commit this", "/commit", "提交", "ship it"])
def test_a_rule_comes_with_the_request_that_it_is_for(ruled, prompt):
    block = injected(ruled, prompt, ruled.project())
    assert "linter" in block
    assert "8080" not in block


def test_a_rule_comes_deep_in_a_conversation_once_and_again_after_compaction(ruled):
    app = ruled.project()
    work = ["Make the banner blue", "The banner is blue.", "Now centre it", "It is centred."]
    session = ruled.converse(app, *work, "And a larger font", "The font is larger.").session
    ruled.sync()

    def ask():
        return str(hook(ruled, "UserPromptSubmit", app, session, prompt="commit this"))

    assert "linter" in ask()
    assert "linter" not in ask()
    assert "linter" in str(hook(ruled, "SessionStart", app, session, source="compact"))


def test_rules_are_listed_with_how_often_they_were_said(ruled):
    app = ruled.project()
    rules = json.loads(ruled.run("rules", "--json", cwd=app).stdout)["rules"]
    assert [(rule["text"], rule["times"]) for rule in rules] == [(LINT, 2), (CHANGELOG, 1)]
    assert ruled.run("rules", "--markdown", cwd=app).stdout == f"- {LINT}\n- {CHANGELOG}\n"


def test_the_brief_puts_rules_before_facts(ruled):
    brief = texts(ruled.ask("context", cwd=ruled.project()))
    assert brief == [LINT, CHANGELOG, "Staging listens on port 8080."]


@pytest.mark.parametrize(
    ("name", "line", "is_given"),
    [
        ("CLAUDE.md", f"- **{LINT}**", False),
        ("AGENTS.md", "* Run the linter before every commit", False),
        ("GEMINI.md", "- Do not run the linter before you commit.", True),
        ("CLAUDE.md", "- Commit messages are in English.", True),
    ],
)
def test_what_an_instruction_file_says_is_not_injected(ruled, name, line, is_given):
    file = ruled.project() / name
    file.write_text(f"\ufeff# Rules\r\n\r\n{line}\r\n", encoding="utf-8")
    try:
        for prompt in (None, "commit this"):
            assert ("linter" in injected(ruled, prompt, ruled.project())) == is_given
    finally:
        file.unlink()


def test_pins_come_first_and_those_that_do_not_fit_are_reported(home, app):
    home.ask("remember", text=LINT, cwd=app)

    def pin(number):
        text = f"Service {number} is deployed from its own pipeline, on its own schedule."
        memory = home.ask("remember", text=text, key=f"service {number}", cwd=app)
        return home.run("pin", memory["id"], cwd=app).stderr

    assert [pin(number) for number in range(7)] == [""] * 7
    assert texts(home.ask("context", cwd=app))[7:] == [LINT]
    home.configure(brief_tokens=150)
    assert "brief_tokens" in pin(7)


def test_the_brief_has_its_own_budget_unless_a_limit_was_set(home, app):
    for number in range(40):
        home.ask("remember", text=f"Queue {number} is drained hourly.", key=f"q{number}", cwd=app)
    whole = home.ask("context", cwd=app)
    assert 5 < len(whole["hits"]) < 40
    assert len(whole["text"]) <= 2000
    home.configure(max_items=3)
    assert len(home.ask("context", cwd=app)["hits"]) == 3
    home.configure(max_tokens=120)
    assert 60 < count_tokens(home.ask("context", cwd=app)["text"]) <= 120
