import shutil

import pytest

from tests.helpers import git, memories, repository


@pytest.fixture
def code(home, app):
    for path in ("src/export.py", "src/login.py", "docs/setup.md", "README.md"):
        (app / path).parent.mkdir(exist_ok=True)
        (app / path).write_text(path)
    repository(app)
    git("add", "-A", cwd=app)
    git("commit", "-m", "Add the files", cwd=app)
    for text in (
        "Batch sizes are set in src/export.py:12.",
        "Passwords are checked in `login.py`.",
        "New people should read ./docs/setup.md first.",
        "The site runs on Node.js, with settings in a local conf/secret.ini.",
    ):
        home.ask("remember", text=text, cwd=app)
    return app


def gone(home):
    home.sync()
    return [memory["missing_file"] for memory in memories(home)]


def test_a_deleted_or_renamed_file_is_noticed_and_so_is_its_return(home, code):
    assert gone(home) == [None] * 4
    git("mv", "src/export.py", "src/exporter.py", cwd=code)
    git("mv", "src/login.py", "login.py", cwd=code)
    git("commit", "-m", "Move things", cwd=code)
    (code / "docs/setup.md").unlink()
    before = {path: path.stat().st_mtime_ns for path in (code / ".git").rglob("*")}
    assert gone(home) == ["src/export.py", None, "docs/setup.md", None]
    assert {path: path.stat().st_mtime_ns for path in (code / ".git").rglob("*")} == before
    assert "src/export.py has gone" in home.run("list", cwd=code).stdout
    git("checkout", "docs/setup.md", cwd=code)
    assert gone(home) == ["src/export.py", None, None, None]


def test_an_empty_or_absent_repository_proves_nothing(home, code):
    (code / "README.md").unlink()  # first, since only a named file's going prompts another look
    for folder in ("src", "docs"):
        shutil.rmtree(code / folder)
    assert gone(home) == [None] * 4
    shutil.rmtree(code)
    home.stop()
    assert gone(home) == [None] * 4
