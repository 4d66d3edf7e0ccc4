import shutil

import pytest

from claude_mem.daemon.capture.repositories import normalize_remote
from tests.helpers import files_holding, found, git, hits, injected, repository

RULE = "Never run migrations on Fridays."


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
