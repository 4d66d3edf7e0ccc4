import json
import shutil

import pytest

from benchmarks.harness import Transcript
from claude_mem.daemon.capture.repositories import normalize_remote
from tests.daemon.test_privacy import mcp
from tests.helpers import (
    files_holding,
    found,
    git,
    hits,
    hook,
    injected,
    memories,
    refusal,
    repository,
    said,
)

RULE = "Never run migrations on Fridays."
MYSQL, POSTGRES = "We use MySQL for the database.", "We switched the database to PostgreSQL."


def move(transcript, folder, recorded=True):
    """What /cd writes."""
    if recorded:
        transcript.append([{"type": "relocated", "relocatedCwd": str(folder)}])
    transcript.cwd = str(folder)


def scopes_of(home):
    """The project of each message, by its text."""
    home.sync()
    passages = (hit for text in said(home) for hit in hits(home, text, all=True, k=50))
    return {
        hit["text"]: hit["scope"].removeprefix("project:")
        for hit in passages
        if hit["kind"] == "passage" or hit["type"] != "summary"
    }


def projects(home):
    home.sync()
    return {one["name"]: one for one in home.ask("projects")["projects"]}


def codex(home, cwd, remote, text):
    id = f"{len(list(home.path.rglob('rollout-*'))):032d}"
    header = {"id": id, "cwd": str(cwd), "source": "cli", "git": {"repository_url": remote}}
    records = [("session_meta", header), ("event_msg", {"type": "user_message", "message": text})]
    (folder := home.path / ".codex/sessions").mkdir(parents=True, exist_ok=True)
    (folder / f"rollout-{id}.jsonl").write_text(
        "".join(
            json.dumps({"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload})
            + "\n"
            for kind, payload in records
        )
    )


@pytest.mark.parametrize(
    "url",
    [
        "git@github.com:Acme/shop.git",
        "https://me:secret@github.com/acme/shop/",
        "ssh://git@github.com:22/acme/shop.git",
    ],
)
def test_every_spelling_of_a_remote_is_one_name(url):
    assert normalize_remote(url) == "github.com/acme/shop"


def test_folders_that_look_alike_or_hold_each_other_share_nothing(home):
    repository(home.path)  # dotfiles
    folders = [home.path, *map(home.project, ["work/app", "personal/app", "项目一", "项目二"])]
    for number, folder in enumerate(folders):
        home.converse(folder, f"The mascot is animal{number}")
    home.sync()
    for number, folder in enumerate(folders):
        assert {text.strip(".")[-1] for text in found(home, "mascot", folder)} == {str(number)}


def test_sub_folders_worktrees_clones_and_submodules_are_one_project(home):
    main = repository(home.project("main"), "https://me:hunter2pass@example.com/acme/shop.git")
    (main / "docs").mkdir()
    git("worktree", "add", "../branch", cwd=main)
    git("clone", main, "local-clone", cwd=main.parent)
    git("submodule", "add", repository(home.project("library")), "vendor", cwd=main)
    clone = repository(home.project("clone"), "git@example.com:acme/shop.git")
    home.converse(branch := main.parent / "branch", RULE)
    home.sync()
    git("worktree", "remove", branch, cwd=main)
    home.converse(branch / "src", "Always squash fixup commits.")
    home.sync()
    for folder in (
        main,
        main / "docs",
        branch,
        clone,
        main / "vendor",
        main.parent / "local-clone",
    ):
        assert hits(home, "migrations", folder)[0]["scope"] == "project:example.com/acme/shop"
        assert "squash" in found(home, "squash", folder)[0]
    assert files_holding(home, "hunter2pass") == []


def test_a_project_follows_its_repository_to_a_remote_and_outlives_its_folder(home, app):
    home.converse(app, RULE)
    home.converse(
        clone := repository(home.project("clone"), "git@example.com:a/b"), "Always squash commits."
    )
    home.sync()
    repository(app, "git@example.com:a/b")
    assert hits(home, "migrations", app)[0]["scope"] == "project:example.com/a/b"
    assert hits(home, "migrations", clone, explain=True)[0]["explain"]["words"] > 0
    shutil.rmtree(app)
    assert {RULE, "Always squash commits."} <= set(found(home, "squash migrations", app))


def test_a_worktree_inside_a_repository_that_has_gone_belongs_to_it(home):
    home.converse("/gone/shop/.worktrees/fix", RULE)
    home.sync()
    assert found(home, "migrations", "/gone/shop")[0] == RULE


def test_only_the_user_makes_something_global(home, app):
    home.converse(
        app, "In all my projects, always write commit messages in English.", "Noted.", RULE
    )
    home.run("remember", "--global", "I prefer tabs", cwd=app)
    home.sync()
    elsewhere = hits(home, "commit messages tabs migrations", home.project("other"), k=20)
    assert [(hit["kind"], hit["scope"]) for hit in elsewhere] == [("memory", "global")] * 2


def test_what_has_no_project_is_searched_and_never_injected(home):
    home.ask("record", session="web", prompt=RULE)
    home.sync()
    assert found(home, "migrations", scope="project:unassigned") == [RULE]
    assert (
        injected(home, "Can I run migrations on Fridays?", None) == injected(home, None, None) == ""
    )


def test_the_users_repository_is_untouched(home, app):
    def snapshot():
        return {file: file.stat().st_mtime_ns for file in repository_folder.rglob("*")}

    repository_folder = repository(app)
    before = snapshot()
    home.converse(app, RULE)
    for command in (["init"], ["remember", "a note"], ["search", "note"], ["wipe", "--yes"]):
        home.run(*command, cwd=app)
    assert snapshot() == before


@pytest.mark.parametrize("recorded", [True, False])
def test_what_is_said_after_a_move_is_the_other_projects(home, recorded):
    shop, blog = repository(home.project("shop")), home.project("blog")
    transcript = home.converse(shop, MYSQL, "Noted.")
    home.sync()
    assert home.ask("where", cwd=shop)["cwd"] == str(shop)
    move(transcript, blog, recorded)
    transcript.say(POSTGRES)
    transcript.say("The blog has a new driver.", "assistant")
    home.sync()
    transcript.cwd = str(home.project("blog/posts"))
    transcript.say("List the drafts")
    places = scopes_of(home)
    assert places["Noted."] == str(shop)
    assert places["The blog has a new driver."] == places["List the drafts"] == str(blog)
    assert [(one["scope"], one["status"]) for one in memories(home)] == [
        (f"project:{shop}", "active"),
        (f"project:{blog}", "active"),
    ]
    assert home.ask("status")["sessions"] == 1
    assert home.ask("where", cwd=shop)["cwd"] == str(blog)
    brief = hook(home, "SessionStart", transcript.cwd, transcript.session, source="compact")
    assert "PostgreSQL" in str(brief) and "MySQL" not in str(brief)

    Transcript(home.transcripts, shop).say("Another window, still in the shop")
    home.sync()
    assert home.ask("where", cwd=shop)["cwd"] == str(shop)
    assert home.ask("where", cwd=shop, session=transcript.session)["cwd"] == str(blog)


def test_only_a_prompt_outside_the_project_moves_a_conversation(home, app):
    inner, other = repository(home.project("app/vendor/inner")), home.project("app-two")
    transcript = home.converse(app, "Start here")
    for folder, role, text in [
        (other, "assistant", "My shell went next door"),
        (home.project("app/docs"), "user", "Typed in a sub-folder"),
        (app / "gone", "user", "Typed where a folder was"),
        (inner, "user", "Typed in a repository below"),
        (other, "user", "Typed next door"),
        (app, "user", "Back again"),
    ]:
        transcript.cwd = str(folder)
        transcript.say(text, role)
    elsewhere = {text: scope for text, scope in scopes_of(home).items() if scope != str(app)}
    assert elsewhere == {"Typed in a repository below": str(inner), "Typed next door": str(other)}


def test_copilots_record_of_a_move_moves_it(home):
    shop, blog = home.project("shop"), home.project("blog")
    events = [
        ("session.start", {"sessionId": "s", "context": {"cwd": str(shop)}}),
        ("user.message", {"content": "Said in the shop"}),
        ("session.context_changed", {"cwd": str(blog)}),
        ("user.message", {"content": "Said in the blog"}),
    ]
    (folder := home.path / ".copilot/session-state/s").mkdir(parents=True)
    (folder / "events.jsonl").write_text(
        "".join(
            json.dumps({"type": kind, "id": str(id), "parentId": None, "data": data}) + "\n"
            for id, (kind, data) in enumerate(events)
        )
    )
    assert scopes_of(home) == {"Said in the shop": str(shop), "Said in the blog": str(blog)}


@pytest.mark.parametrize(("name", "recorded"), [("blog", True), ("shop/legal", False)])
def test_what_is_said_after_a_move_into_an_ignored_folder_is_on_no_disk(home, name, recorded):
    shop, private = repository(home.project("shop")), home.project(name)
    (rules := private / ".claude-memignore").write_text("*\n")
    transcript = home.converse(shop, "Said before")
    move(transcript, private, recorded)
    transcript.say("We decided to call it Zebracanary.")
    call = transcript.record("assistant", "Zebracanary it is.")
    call["message"]["content"].append(
        {"type": "tool_use", "id": "t" * 24, "name": "Bash", "input": {"command": "ls canary"}}
    )
    transcript.append([call])
    home.sync()
    assert refusal(home, "remember", text="A note", **home.ask("where", cwd=shop)).code == "refused"
    assert hook(home, "SessionStart", private, transcript.session) is None
    move(transcript, shop, recorded)
    transcript.say("Said after")
    recap = transcript.record("user", "They chose Zebracanary.") | {"isCompactSummary": True}
    transcript.append([recap, {"type": "ai-title", "aiTitle": "Naming Zebracanary"}])
    assert said(home) == ["Said before", "Said after"]
    assert files_holding(home, "canary") == []
    home.stop()
    rules.unlink()
    assert said(home).count("Zebracanary it is.") == said(home).count("Said after") == 1


def test_a_store_that_knew_of_no_moves_is_corrected_when_it_is_read_again(home):
    shop, blog, nda = map(home.project, ["shop", "blog", "nda"])
    turns = [MYSQL, "Noted.", POSTGRES, "The driver is new.", "Never mention Zebracanary.", "Fine."]
    transcript = home.converse(shop, *turns, days_ago=2)
    home.sync()
    mysql, postgres, _ = memories(home)
    assert mysql["status"] == "superseded"
    assert any("backups" in file for file in files_holding(home, "canary"))
    home.stop()
    (nda / ".claude-memignore").write_text("*")
    records = map(json.loads, transcript.path.read_text().splitlines())
    folders = [shop, shop, blog, blog, nda, nda]
    transcript.path.unlink()
    transcript.append(one | {"cwd": str(cwd)} for one, cwd in zip(records, folders, strict=True))
    assert sorted(said(home)) == sorted(turns[:4])
    assert [(one["id"], one["scope"], one["status"]) for one in memories(home)] == [
        (mysql["id"], f"project:{shop}", "active"),
        (postgres["id"], f"project:{blog}", "active"),
    ]
    assert "The driver is new." in found(home, "driver", blog)
    assert "PostgreSQL" not in str(found(home, "PostgreSQL driver", shop))
    assert files_holding(home, "canar") == []


def test_history_follows_a_changed_remote_and_a_renamed_folder(home):
    first, second = (repository(home.project(name), "git@example.com:a/old") for name in "ab")
    home.converse(first, RULE)
    home.converse(second, "Said in the second clone")
    home.sync()
    git("remote", "set-url", "origin", "https://example.com/a/new.git", cwd=first)
    renamed = first.rename(first.with_name("new"))
    for folder in (second, renamed, second):
        assert found(home, "migrations", folder)[0] == RULE
    git("remote", "remove", "origin", cwd=renamed)
    assert found(home, "migrations", renamed)[0] == RULE
    assert list(projects(home)) == ["example.com/a/new"]
    assert found(home, "migrations", scope="project:example.com/a/old")[0] == RULE
    from_the_same_starter = repository(home.project("c"), "git@example.com:a/old")
    assert found(home, "migrations", from_the_same_starter) == []


@pytest.mark.parametrize("remote", ["git@example.com:a/old", None])
def test_history_stays_behind_when_its_folder_is_used_for_another_clone(home, app, remote):
    transcript = home.converse(repository(app, remote), RULE)
    (before,) = projects(home)
    shutil.rmtree(app)
    repository(home.project(), "git@example.com:b/unrelated")
    assert found(home, "migrations", app) == []
    transcript.say("Said in the new one")
    transcript.path.rename(transcript.path.with_name("read-again.jsonl"))
    assert scopes_of(home) == {RULE: before, "Said in the new one": "example.com/b/unrelated"}
    assert len(said(home)) == 2


def test_a_host_apps_deleted_workspaces_are_one_project_where_the_transcript_shows_it(home, app):
    remote = "git@example.com:acme/shop.git"
    workspaces = home.path / "conductor/workspaces"
    home.converse(workspaces / "shop/lisbon", RULE, days_ago=2)
    home.converse(workspaces / "shop/oslo/src", "Said in Oslo", days_ago=2)
    home.converse(workspaces / "blog/lisbon", "Said of the blog", days_ago=2)
    assert [one["sessions"] for one in projects(home).values()] == [1, 2]
    codex(home, home.path / ".codex/worktrees/1f3a/shop", remote, "Said to Codex")
    git("worktree", "add", workspaces / "shop/rome", cwd=repository(app, remote))
    home.converse(workspaces / "shop/rome", "Said in Rome")
    home.sync()
    home.converse(workspaces / "shop/bern", "Said in Bern")
    assert {name: one["sessions"] for name, one in projects(home).items()} == {
        str(workspaces / "blog"): 1,
        "example.com/acme/shop": 5,
    }


def test_two_projects_are_merged_for_good(home, app):
    repository(app, "git@example.com:a/shop")
    fork = repository(home.project("fork"), "git@example.com:me/shop")
    home.converse("/gone/shop", MYSQL, days_ago=3)
    home.converse(app, POSTGRES, days_ago=2)
    home.converse(fork, RULE, days_ago=1)
    home.sync()
    listed = json.loads(home.run("projects", "--json").stdout)["projects"]
    assert listed[0] | {"memories": 0} == {
        "name": "/gone/shop",
        "scope": "project:/gone/shop",
        "sessions": 1,
        "memories": 0,
        "folders": ["/gone/shop"],
        "current": False,
    }
    assert "* example.com/a/shop" in home.run("projects", cwd=app).stdout
    home.run("projects", "merge", "/gone/shop", "example.com/a/shop")
    home.run("projects", "merge", "project:example.com/me/shop", ".", cwd=app)
    home.stop()
    home.converse(repository(home.project("again"), "git@example.com:me/shop"), "Cloned again")
    home.converse("/gone/shop", "Found later")
    assert {name: one["sessions"] for name, one in projects(home).items()} == {
        "example.com/a/shop": 5
    }
    assert [one["status"] for one in memories(home)] == ["superseded", "active", "active"]
    assert found(home, "migrations", fork)[0] == RULE
    assert refusal(home, "merge", source=fork, into=app).code == "bad_request"
    assert "claude-mem projects" in refusal(home, "merge", source="shopp", into=app).message


def test_a_running_mcp_server_follows_a_move(home):
    shop, blog = home.project("shop"), home.project("blog")
    move(transcript := home.converse(shop, "Hello"), blog)
    transcript.say("Remember our rule")
    home.sync()
    mcp(home, shop, {"name": "save_memory", "arguments": {"content": RULE}})
    assert [one["scope"] for one in memories(home) if one["text"] == RULE] == [f"project:{blog}"]
