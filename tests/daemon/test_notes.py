import re

import pytest

from benchmarks.harness import Transcript
from claude_mem.tasks.notes import read_note
from tests.helpers import files_holding, found, memories, repository, statuses

MYSQL, POSTGRES = "We use MySQL for the database.", "We switched the database to PostgreSQL."


def folder_of(home, project):
    return home.transcripts / re.sub("[^A-Za-z0-9]", "-", str(project))


def work_in(home, project, prompt="Tidy the logs"):
    Transcript(folder_of(home, project), project).say(prompt, when=1.7e9)


def note(home, project, name, body):
    file = folder_of(home, project) / "memory" / f"{name}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f"---\nname: {name}\ndescription: A note\nmetadata:\n  type: project\n---\n{body}"
    )
    return file


def noted(home):
    home.sync()
    return {one["text"]: one for one in memories(home) if one["origin"] == "notes"}


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("---\nname: a\n---\nUse pnpm.\n\n**Why:** it is fast.", "Use pnpm. Why: it is fast."),
        ("---\ndescription: >-\n  Use\n  pnpm\ntype: user\n---\n", "Use pnpm"),
        ("# Tools\nUse pnpm.", "Tools Use pnpm."),
        ("---\nname: a\n---\n", None),
    ],
)
def test_a_note_is_read_as_one_statement(content, text):
    statement = read_note(content)
    assert (statement and statement.text) == text


def test_a_memory_follows_its_note(home, app):
    work_in(home, app, MYSQL)
    file = note(home, app, "database", POSTGRES)
    file.with_name("MEMORY.md").write_text("- [Database](database.md)")
    [first] = noted(home).values()
    assert first["scope"] == f"project:{app}"
    assert statuses(home) == {MYSQL: "superseded", POSTGRES: "active"}
    file.write_bytes("\ufeff---\r\nname: a\r\n---\r\nBadges are printed in Garamond.\r\n".encode())
    assert noted(home)["Badges are printed in Garamond."]["id"] == first["id"]
    assert statuses(home)[MYSQL] == "active"
    file.unlink()
    assert noted(home) == {}


def test_a_note_leaves_alone_what_the_user_saved_or_edited(home, app):
    work_in(home, app)
    home.ask("remember", text=MYSQL, cwd=app)
    file = note(home, app, "database", POSTGRES)
    note(home, app, "echo", MYSQL)
    home.ask("edit", id=noted(home)[POSTGRES]["id"], text="Badges are printed in Garamond.")
    file.unlink()
    home.sync()
    assert statuses(home) == {MYSQL: "active", "Badges are printed in Garamond.": "active"}
    assert [one["times_said"] for one in memories(home)] == [1, 1]


def test_notes_are_redacted_and_stay_forgotten(home, app):
    work_in(home, app)
    note(home, app, "login", "The staging password is Canary9pass! <private>Heron</private>")
    note(home, app, "host", "Billing runs on the Osprey host.")
    assert len(noted(home)) == 2
    home.ask("forget", matching="Osprey host", all=True)
    note(home, app, "host", "Billing runs on Osprey, our host.")
    note(home, app, "cron", "The cron runs on the Osprey host.")
    assert len(noted(home)) == 1
    assert [files_holding(home, word) for word in ("Canary", "Heron", "Osprey")] == [[]] * 3


def test_notes_are_read_only_for_one_sure_project_that_is_not_ignored(home, app):
    shop, blog, secret, plain = (home.project(name) for name in ("商店", "博客", "a-b", "a_b"))
    (secret / ".claude-memignore").write_text("*\n")
    (below := repository(app) / "docs").mkdir()
    for project in (shop, blog, secret, plain, below):
        work_in(home, project)
    note(home, shop, "till", "The till is on the left.")
    note(home, secret, "client", "The client is Egret.")
    note(home, home.project("unvisited"), "door", "The door is green.")
    note(home, app, "font", "Badges are printed in Garamond.")
    assert list(noted(home)) == ["Badges are printed in Garamond."]
    (app / ".claude-memignore").write_text("*\n")
    assert "Garamond" not in str(found(home, "Garamond badges", all=True))
