import json
import random

import pytest

from tests.helpers import (
    exported,
    files_holding,
    found,
    memories,
    refusal,
    repository,
    said,
    statuses,
)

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
        "We use MySQL.",
        "We switched to PostgreSQL.",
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


def test_projects_match_by_remote_and_changes_and_forgetting_carry_over(home, other_home):
    here, there = (repository(one.project(), REMOTE) for one in (home, other_home))
    home.converse(here, "We use MySQL.", "Noted.", "The codename is zebrahost.", days_ago=9)
    other_home.converse(there, "We switched to PostgreSQL.", days_ago=2)
    other_home.sync()
    carry(home, other_home)
    assert statuses(other_home)["We use MySQL."] == "superseded"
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
    for content, advice in [
        (whole + '{"record": "memory"}\n', "line 5: `uid`"),
        (whole[:-20], "line 4"),
        (whole.replace('"version": 1', '"version": 2'), "newer"),
        (whole + "x" * 5_000_000, "over 4 MB"),
        ("Dear diary", "Claude.ai"),
        ("", "Claude.ai"),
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
    assert json.loads(file.read_text()) == {"format": "claude-mem", "version": 1}
