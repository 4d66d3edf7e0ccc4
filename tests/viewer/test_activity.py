import contextlib
import json
import re
import sqlite3
import subprocess
import sys
import uuid

import pytest
from playwright.sync_api import expect

from benchmarks.screenshot import viewer
from tests.helpers import injected, repository
from tests.integration import mock_model
from tests.integration.support import ROOT
from tests.integration.test_real_clients import (
    ENVIRONMENT,
    ISOLATED,
    PORT,
    PROGRAMS,
    require_clients,
)
from tests.viewer.support import in_firefox_too, press, row, texts

FACT = "The staging API runs on port 8443."
PROMPTS = ["Good morning.", "Tell me a joke about cats.", "Which port does the staging API run on?"]


def test_what_was_captured_and_recalled(page, visit, remember, shared_home, project):
    used = remember("Thumbnails are made by the resize worker.", type="fact", key="thumbnails")
    talk = shared_home.converse(project, "Where should we begin today?", days_ago=3)
    shared_home.sync()
    shared_home.ask("pin", id=used["id"])
    shared_home.ask("context", cwd=project, session=talk.session)
    shared_home.ask("get", key="thumbnails", cwd=project)
    unused = remember("The mascot is a heron.")
    visit(view="activity")
    expect(page.locator(".injection h3")).to_have_text("Where should we begin today?")
    expect(page.locator(".injection")).to_contain_text(used["text"])
    expect(page.locator(".day h2")).to_have_text(["Today"])
    expect(page.locator(".reasons").filter(has_text="Why: You pinned it")).to_have_count(1)
    press(page, "Captured", ".switch")
    expect(page.locator(".bar:has(span)")).to_have_count(2)
    press(page, "Recalled most", ".switch")
    expect(row(page, used["text"])).to_contain_text("2 times")
    press(page, "Never recalled", ".switch")
    expect(texts(page)).to_have_text([unused["text"]])


def test_a_long_prompt_is_seen_to_be_cut(page, visit, remember, shared_home, project):
    remember("Thumbnails are made by the resize worker.", type="decision")
    talk = shared_home.converse(project, "Where should we begin today? " * 30)
    shared_home.sync()
    shared_home.ask("context", cwd=project, session=talk.session)
    visit(view="activity")
    expect(page.locator(".injection h3")).to_have_text(re.compile(r"^Where .{100,300}…$"))


def test_what_an_ignore_file_hides_is_not_shown(page, visit, shared_home, project):
    def shown():
        return str(shared_home.ask("activity", scope=f"project:{project}"))

    shared_home.converse(project, "We decided to use RabbitMQ for the invoice queue.", days_ago=2)
    talk = shared_home.converse(project, "Where should we begin today?")
    shared_home.sync()
    shared_home.ask("context", cwd=project, session=talk.session)
    shared_home.converse(project, "Never deploy on Fridays.", days_ago=1)
    shared_home.sync()
    said = ["RabbitMQ", "begin today", "Fridays"]
    assert [words for words in said if words in shown()] == said
    (project / ".claude-memignore").write_text("*\n")
    assert [words for words in said if words in shown()] == []
    visit(view="activity")
    expect(page.locator(".injection")).to_contain_text("hides what was given")


@pytest.fixture
def given(shared_home, project, remember):
    """A fact that was injected for the third of four prompts."""
    fact = remember(FACT, type="fact")
    talk = shared_home.converse(project, PROMPTS[0], "Hello.", PROMPTS[1], "No.", days_ago=0.001)
    shared_home.sync()
    assert FACT in injected(shared_home, PROMPTS[2], project, session=talk.session)
    talk.say(PROMPTS[2])
    talk.say("Thank you, that is all.")
    shared_home.sync()
    return fact


@in_firefox_too
def test_an_injection_has_its_own_prompt_text_and_reasons(page, visit, shared_home, given):
    shared_home.ask("edit", id=given["id"], text="The staging API runs on port 9443.")
    visit(view="activity")
    expect(page.locator(".injection h3")).to_have_text(PROMPTS[2])
    expect(texts(page)).to_have_text([FACT])
    expect(page.locator(".reasons")).to_contain_text("% likely to help")
    expect(page.locator(".reasons")).to_contain_text("Why: ")
    page.get_by_role("link", name="The conversation").click()
    expect(page.locator(".conversation")).to_contain_text(PROMPTS[1])


def test_the_main_reasons_are_in_plain_words(page, visit, shared_home, project, given):
    parts = {"words": 1, "own: words, for a question": 1, "own: rule for this": 1.5, "depth": -3}
    parts |= {"brevity": 4, "highest: cosine": 2, "mean: words": 2, "moon phase, at night": 3}
    reasons = json.dumps({"probability": 0.8, "parts": parts})
    with contextlib.closing(sqlite3.connect(shared_home.ours / "memory.db")) as db, db:
        db.execute("UPDATE injections SET reasons = ? WHERE item = ?", [reasons, given["id"]])
    visit(view="activity")
    why = page.locator(".reasons [title]")
    expect(why).to_have_text("Why: shared words · a rule for this task")
    assert why.get_attribute("title").splitlines() == [
        *("length +4.00", "the best hits together +4.00", "moon phase +3.00"),
        *("shared words +2.00", "a rule for this task +1.50", "far into a message −3.00"),
    ]
    printed = shared_home.run("injections", cwd=project).stdout
    assert "Why: shared words, a rule for this task (80% likely to help)" in printed
    assert PROMPTS[2] in printed and FACT in printed


def test_not_useful_here_and_at_the_command_line(page, visit, shared_home, given):
    def dismissals(*flags):
        printed = shared_home.run("dismiss", given["id"], "--json", *flags).stdout
        return json.loads(printed)["dismissals"]

    visit(view="activity")
    press(page, "Not useful", ".injection")
    expect(page.locator(".injection .count")).to_have_text("1 time")
    assert dismissals() == 2
    expect(page.locator(".injection .count")).to_have_text("2 times")
    press(page, "Undo", ".injection")
    expect(page.locator(".injection .count")).to_have_text("1 time")
    assert [dismissals("--undo"), dismissals("--undo")] == [0, 0]


@pytest.fixture
def claude(home, app):
    """Runs one turn of the real Claude Code, connected, beside a mock model with these replies."""
    require_clients()
    home.run("connect", "--yes", "claude-code")

    def turn(prompt, replies, *flags):
        model = [sys.executable, mock_model.__file__, str(PORT), json.dumps(replies)]
        home.sync()
        subprocess.run(
            [*ISOLATED, *model, PROGRAMS / "claude", *flags, "--allowedTools", "Bash", "-p"],
            input=prompt.encode(),
            capture_output=True,
            cwd=app,
            env={"HOME": str(home.path), "PATH": home.env["PATH"], **ENVIRONMENT},
            check=True,
        )
        home.sync()

    return turn


def test_the_prompts_of_the_real_claude_code(page, home, app, claude):
    home.configure(brief=False, relevance_floor=0)
    # With no floor, a fact is given at the first prompt after it was saved.
    saved_before = {PROMPTS[1]: "The office cat is called Biscuit.", PROMPTS[2]: FACT}
    session = str(uuid.uuid4())
    for number, prompt in enumerate([*PROMPTS, "Thank you, that is all."]):
        if prompt in saved_before:
            home.ask("remember", text=saved_before[prompt], cwd=app)
        claude(prompt, ["Very well."], "--resume" if number else "--session-id", session)
    with viewer(home) as address:
        page.goto(f"{address}#view=activity")
        expect(page.locator(".injection h3")).to_have_text([*saved_before][::-1])
        expect(texts(page)).to_have_text([*saved_before.values()][::-1])


def test_the_steps_in_the_readme_end_with_a_cure_and_its_reason(page, home, app, claude):
    wrong, right = "git log --one-line -3", "git log --oneline -3"
    prompt = f"Run `{wrong}`, and correct it if it fails."
    assert prompt in " ".join((ROOT / "README.md").read_text("utf-8").split())
    repository(app)
    # As if it were typed, and with no close call of the scorer that could give the cure sooner.
    home.configure(headless_counts=True, recall_on_prompt=False)
    for _ in range(2):
        claude(prompt, [["shell", wrong], ["shell", right], "There is one commit."])
    with viewer(home) as address:
        page.goto(f"{address}#view=activity")
        given = page.locator(".injection", has_text="after a command failed")
        expect(given.locator("h3 code")).to_have_text(wrong, use_inner_text=True)
        expect(given.locator(".text code")).to_have_text([wrong, right], use_inner_text=True)
        expect(given).to_contain_text("Why: It cured this error before")
