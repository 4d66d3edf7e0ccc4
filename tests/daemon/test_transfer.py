import contextlib
import json
import random
import sqlite3

import pytest

from claude_mem.daemon.transfer.importing import BATCH
from tests.daemon.support import the_memory
from tests.daemon.test_headless import run_headless
from tests.helpers import (
    exported,
    files_holding,
    found,
    hook,
    memories,
    refusal,
    repository,
    said,
    statuses,
)
from tests.work.support import Worker

REMOTE = "git@example.com:acme/shop.git"


def carry(source, target):
    source.sync()
    source.run("export", file := source.path / "export.jsonl")
    added = target.ask("import", path=file)
    target.sync()
    return added


@pytest.mark.parametrize("seed", range(3))
def test_export_then_import_gives_the_same_store_and_twice_changes_nothing(home, other_home, seed):
    chance = random.Random(seed)
    pieces = [
        "We use MySQL for the database.",
        "We switched the database to PostgreSQL.",
        "提交信息一律用英文。",
        'Why "this"\u2028🙂?',
        "Fix it\nnow",
        "x" * 900,
    ]
    for number in range(8):
        project = home.project(chance.choice("ab"))
        home.converse(
            project,
            *(" ".join(chance.sample(pieces, 2)) for _ in range(chance.randrange(1, 20))),
            days_ago=9 - number,
        )
        expires, key = chance.choice([None, "30d", "2020-01-01"]), chance.choice([None, "port"])
        home.ask(
            "remember", text=f"Note {number}", tags=["a"], key=key, expires=expires, cwd=project
        )
    home.sync()
    home.ask("edit", id=chance.choice(memories(home))["id"], text="Edited")
    home.ask("forget", matching="Note 3", all=True)
    assert carry(home, other_home)["messages"] == home.ask("status")["messages"]
    assert exported(other_home) == exported(home)
    again = carry(home, other_home)
    assert (again["messages"], again["memories"]) == (0, 0)
    assert exported(other_home) == exported(home)


def test_a_memory_that_was_said_again_keeps_its_own_source(home, other_home, app):
    extracted, saved = "Always run the linter before you commit.", "Never deploy on Fridays."
    run_headless(home, app, extracted, "Noted.")  # stored first, and a source only later
    home.sync()
    home.ask("remember", text=saved, cwd=app)
    home.converse(app, extracted, "Noted.", saved, "Noted.")
    home.sync()
    for one in (home, other_home):
        one.configure(headless_counts=True)
    carry(home, other_home)
    sources = {one["text"]: len(one["sources"]) for one in exported(home, "memory")}
    assert (sources[extracted], sources[saved]) == (2, 1)
    for field in ("session", "message"):
        here, there = ({one["text"]: one[field] for one in memories(h)} for h in (home, other_home))
        assert there == here


def test_projects_match_by_remote_and_changes_and_forgetting_carry_over(home, other_home):
    here, there = (repository(one.project(), REMOTE) for one in (home, other_home))
    home.converse(
        here, "We use MySQL for the database.", "Noted.", "The codename is zebrahost.", days_ago=9
    )
    other_home.converse(there, "We switched the database to PostgreSQL.", days_ago=2)
    other_home.sync()
    carry(home, other_home)
    assert statuses(other_home)["We use MySQL for the database."] == "superseded"
    assert "zebrahost" in found(other_home, "codename", there)[0]
    note = home.ask("remember", text="Deploys are on Tuesdays", cwd=here)
    carry(home, other_home)
    home.ask("edit", id=note["id"], text="Deploys are on Mondays")
    home.ask("forget", matching="zebrahost", cwd=here)
    carry(home, other_home)
    assert found(other_home, "deploys", there)[0] == "Deploys are on Mondays"
    assert files_holding(other_home, "zebrahost") == []


def test_an_export_as_windows_saves_it_is_read_and_a_bad_one_changes_nothing(home, other_home, app):
    home.converse(app, "我们决定用 Redis。")
    home.sync()
    whole, file = home.run("export").stdout, home.path / "export.jsonl"
    last = whole.count("\n")
    for content, advice in [
        (whole + '{"record": "memory"}\n', f"line {last + 1}: `uid`"),
        (whole[:-20], f"line {last}"),
        (whole.replace('"version": 2', '"version": 3'), "newer"),
        (whole + "x" * 5_000_000, "over 4 MB"),
        ("Dear diary", "Claude.ai"),
        ("", "is empty"),
    ]:
        file.write_text(content)
        assert advice in refusal(other_home, "import", path=file).message
    assert said(other_home) == []
    file.write_bytes(("\ufeff" + whole.replace("\n", "\r\n\r\n")).encode())
    other_home.run("import", file)
    assert said(other_home) == said(home)


def test_markdown_is_for_reading_and_keeps_text_as_text(home):
    home.run("remember", "Use <script> and [links](x)", "--global", "--type", "preference")
    lines = home.run("export", "--format", "markdown").stdout.splitlines()
    assert lines[2:5] == ["## global", "", "### Preference"]
    assert lines[-1].endswith(r": Use \<script> and \[links](x)")


def test_an_export_file_is_private(home):
    home.run("export", "-o", file := home.path / "out.jsonl")
    assert file.stat().st_mode & 0o777 == 0o600
    assert json.loads(file.read_text().splitlines()[0])["version"] == 2


def test_the_work_authors_quotes_and_parts_of_a_conversation_carry_over(home, other_home, app):
    error, blog = "bash: line 1: python: command not found", repository(home.project("blog"))
    worker = Worker(
        home,
        repository(app),
        "We use MySQL for the database. Always run the linter before you commit.",
        3,
        "fix",
    )
    worker.fail("python gen.py", error).say("Only python3 is installed here.").run("python3 gen.py")
    worker.edit(app / "gen.py").run('git commit -m "Add fixtures"', "[fix 1a2b3c4] Add fixtures")
    worker.ask('Look: <pasted_content id="1">We decided to drop Kafka.</pasted_content>')
    worker.say("It is a note from another team, and changes nothing here.")
    worker.transcript.cwd = str(blog)
    worker.ask("Staging listens on port 8080.").say("I moved the feed to the new staging host.")
    home.converse(app, "We switched the database to PostgreSQL.", days_ago=1)
    home.ask("restore", id=the_memory(home, "MySQL")["id"])
    home.ask("edit", id=the_memory(home, "8080")["id"], text="Staging listens on port 9443.")
    carry(home, other_home)
    records = exported(other_home)
    assert records == exported(home)

    def values(record, field):
        return [one[field] for one in records if one.get("record") == record and one[field]]

    assert values("session", "id").count(worker.session) == 2
    assert "fix" in values("session", "branch") and "other" in values("message", "author")
    assert len(values("action", "target")) == 4 and "work" in values("memory", "origin")
    assert values("memory", "quotes") and values("memory", "once_superseded_by")
    failure = {"tool_name": "Bash", "tool_input": {"command": "python lint.py"}, "error": error}
    assert "python3 gen.py" in str(hook(other_home, "PostToolUseFailure", app, **failure))
    assert "9443" in found(other_home, "staging port 8080", blog)[0]
    other_home.ask("forget", ids=[the_memory(other_home, "9443")["id"]])
    assert files_holding(other_home, "port 8080") == []


def test_an_export_that_is_not_whole_says_what_is_missing(home, other_home, app):
    home.converse(app, "We use MySQL for the database.", "Noted.")
    home.sync()
    lines, file = home.run("export").stdout.splitlines(keepends=True), home.path / "export.jsonl"
    sessionless = [line for line in lines if '"record": "session"' not in line]
    version_1 = [sessionless[0].replace('"version": 2', '"version": 1'), *sessionless[1:-1]]
    for content, advice in [
        (sessionless, "1 of its 1 sessions are missing"),
        (version_1, "session lines are missing"),
        (lines[:2] + lines[3:], "1 of its 2 messages are missing"),
        *((lines[:cut], "its end is missing") for cut in (1, len(lines) - 1, 3)),
    ]:
        file.write_text("".join(content))
        done = other_home.run("import", file, check=False)
        assert done.returncode == 1 and advice in done.stderr and "--partial" in done.stderr
    assert said(other_home) == []
    other_home.run("import", file, "--partial")
    assert said(other_home) == ["We use MySQL for the database."]


def test_a_conversation_that_begins_during_an_export_does_not_spoil_it(home, other_home, app):
    home.converse(app, "We use MySQL for the database.")
    home.sync()
    records, page = [], {"next": ""}
    while page["next"] is not None:
        records += (page := home.ask("export", after=page["next"]))["records"]
        if any(one.get("record") == "message" for one in page["records"]):
            home.converse(app, "Never commit the lockfile.")
            home.sync()
    (file := home.path / "export.jsonl").write_text("\n".join(map(json.dumps, records)))
    other_home.ask("import", path=file)
    assert said(other_home) == list(statuses(other_home)) == ["We use MySQL for the database."]


def test_an_interrupted_import_loses_no_link(home):
    def note(uid, **fields):
        fixed = {"record": "memory", "scope": "global", "type": "fact", "time": "2026-01-01T00:00Z"}
        return fixed | {"uid": uid, "text": uid, "key": uid} | fields

    records = [
        {"format": "claude-mem", "version": 1},
        note("near", status="superseded", superseded_by="next"),
        note("next"),
        note("far", status="superseded", superseded_by="last"),
        *(
            {"record": "session", "id": str(n), "scope": "global", "client": "api"}
            for n in range(BATCH)
        ),
        note("last"),
    ]
    (file := home.path / "export.jsonl").write_text("\n".join(map(json.dumps, records)))

    def change_schema(statement):
        with contextlib.closing(sqlite3.connect(home.ours / "memory.db", timeout=30)) as db:
            db.execute(statement)

    def linked():
        return [one["text"] for one in memories(home) if one["superseded_by"]]

    home.sync()
    change_schema(
        "CREATE TRIGGER fault BEFORE INSERT ON memories WHEN new.uid = 'last' "
        "BEGIN SELECT RAISE(ABORT, 'interrupted'); END"
    )
    refusal(home, "import", path=file)
    assert linked() == ["near"]
    change_schema("DROP TRIGGER fault")
    home.ask("import", path=file)
    assert linked() == ["near", "far"]
