import json

import pytest

from tests.helpers import files_holding, found, refusal, repository
from tests.work.support import Worker

COMMIT = """git add -A && git commit -m "$(cat <<'EOF'
Stream the CSV export

Big accounts ran out of memory.
EOF
)\""""


@pytest.fixture
def export(home, app):
    repository(app)
    worker = Worker(home, app / "src", "Make the CSV export handle large accounts", 2, "streaming")
    (app / "src").mkdir()
    worker.read(app / "README.md").edit(app / "src/export.py")
    worker.edit(home.path / ".claude/plans/calm-otter.md")
    worker.run(COMMIT, "[streaming 4f2a9c1] Stream the CSV export\n 1 file changed")
    worker.run("gh pr create --title 'Stream exports' -b 'Saves RAM'", "https://x.test/a/b/pull/41")
    worker.fail("make e2e", "Timeout in test_pdf")
    worker.say("The exporter now writes rows in batches.\n\nThe PDF export needs the same change.")
    return worker


@pytest.fixture
def login(home, app, export):
    worker = Worker(home, app, "Rename the login button to Sign in", 10, "main")
    worker.edit(app / "web/login.html").say("The login button now reads Sign in everywhere.")
    home.sync()
    return worker


def listed(home, cwd, *flags):
    return json.loads(home.run("sessions", "--json", *flags, cwd=cwd).stdout)["sessions"]


def test_conversations_are_listed_with_their_work_and_can_be_filtered(home, app, export, login):
    other = Worker(home, home.project("other"), "Bump the parser version", 5).say("Bumped it.")
    home.sync()
    newest, oldest = listed(home, app)
    assert (newest["id"], oldest["id"]) == (export.session, login.session)
    assert newest["start"] < newest["end"]
    assert (newest["assistant"], newest["branch"]) == ("claude-code", "streaming")
    assert newest["files"] == ["src/export.py"]
    message = "Stream the CSV export\n\nBig accounts ran out of memory."
    assert newest["commits"] == [{"hash": "4f2a9c1", "message": message}]
    assert newest["pull_requests"][0]["number"] == 41
    assert oldest["title"] == "Rename the login button to Sign in"

    def ids(*flags, cwd=app):
        return [one["id"] for one in listed(home, cwd, *flags)]

    assert ids("--since", "7d") == ids("--branch", "streaming") == [export.session]
    assert ids("--until", "7d") == ids("--file", "web") == [login.session]
    for path in ("export.py", "./export.py", "src/export.py", app / "src/export.py", "."):
        assert ids("--file", path, cwd=app / "src") == [export.session]
    assert ids("--file", "port.py") == []
    assert len(home.ask("sessions", cwd=app, file=".", branch="")["sessions"]) == 2
    assert ids("--all") == [export.session, other.session, login.session]
    assert "Commit 4f2a9c1 Stream the CSV export" in home.run("sessions", cwd=app).stdout
    assert any("ran out of memory" in text for text in found(home, "accounts memory", app))
    assert files_holding(home, "FILE CONTENT") == []


def test_a_folder_that_looks_like_a_secret_leaves_its_files_relative(home):
    app = home.project("mem-hzly318r")
    Worker(home, app, "Rename the button").edit(app / "web/login.html")
    home.sync()
    assert listed(home, app)[0]["files"] == ["web/login.html"]


def test_a_handoff_says_where_the_work_stands(home, app, export, login):
    Worker(home, app, "Where were we?")
    home.sync()
    reply = json.loads(home.run("handoff", "--json", cwd=app).stdout)
    assert reply["session"] == export.session
    assert reply["text"].splitlines() == [
        "Goal: Stream the CSV export",
        "Last asked: Make the CSV export handle large accounts",
        "Ended on: The PDF export needs the same change.",
        "Done: The exporter now writes rows in batches.",
        "Branch: streaming",
        "Pull request: https://x.test/a/b/pull/41 Stream exports",
        "Last commit: 4f2a9c1 Stream the CSV export",
        "Failed: `make e2e`",
        "Files: src/export.py",
    ]
    assert "web/login.html" in home.run("handoff", login.session[:8]).stdout
    assert home.ask("handoff", cwd=app, tokens=300)["text"].startswith("<claude-mem>")


def test_a_conversation_can_be_shown(home, app, export, login):
    shown = home.ask("show", id=export.session)
    assert shown["files_read"] == ["README.md"]
    assert shown["commands"][-1]["error"] == "Timeout in test_pdf"
    assert [one["role"] for one in shown["conversation"]] == ["user", "assistant"]
    assert "writes rows in batches" in shown["summaries"][0]
    assert "Branch: streaming" in home.run("show", export.session).stdout


def test_an_ignored_conversation_is_not_told_of(home, app, export, login):
    (home.path / ".claude-memignore").write_text(f"{app}/src\n")
    assert [one["id"] for one in listed(home, app)] == [login.session]
    assert refusal(home, "handoff", session=export.session).code == "not_found"
    assert refusal(home, "show", id=export.session).code == "not_found"


def test_memories_are_listed_by_date(home, app):
    home.ask("remember", text="Exports are streamed.", cwd=app)
    assert "streamed" in home.run("list", "--since", "1d", cwd=app).stdout
    assert home.run("list", "--until", "1d", cwd=app).stdout == ""


def test_bad_input_says_what_to_do(home, app):
    assert "`claude-mem sessions`" in refusal(home, "handoff", session="no-such-id").message
    assert "Give a date" in refusal(home, "sessions", cwd=app, since="last tuesday").message
    assert "Swap" in refusal(home, "sessions", cwd=app, since="1d", until="7d").message
    assert refusal(home, "handoff", cwd=app).code == "not_found"
    home.ask("remember", text="A note", cwd=home.project("other"))
    assert "`claude-mem sessions --all`" in refusal(home, "handoff", cwd=app).message


def test_a_long_conversation_made_on_windows_is_listed_briefly(home):
    worker = Worker(home, "C:\\src\\shop", "Tidy the docs").edit("c:\\src\\shop\\docs\\a.md")
    for number in range(7):
        worker.run(f"git commit -m 'Step {number}'", f"[main 4f2a9c{number}] Step {number}")
    home.sync()
    printed = home.run("sessions", "--all", "--file", "docs").stdout
    assert "Changed docs/a.md" in printed and "2 earlier commits" in printed
    assert "Step 1" not in printed and "Step 1" in home.run("show", worker.session).stdout


def test_huge_binary_and_secret_output_is_bounded_and_the_rest_is_read(home, app):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    worker = Worker(home, app, "Deploy the billing service")
    worker.fail("make dump", "a line of the dump\n" * 1_000_000).fail("cat core", "\0\1\2" * 999)
    worker.fail(f"deploy --token {secret}", f"error: the token {secret} has expired")
    worker.run(f"cat > .env <<EOF\nFILE CONTENT\nEOF\ngit commit -m 'Rotate {secret}'")
    worker.start("make serve").say("The billing service is deployed.")
    home.sync()
    shown = home.ask("show", id=worker.session)
    assert [one["failed"] for one in shown["commands"]] == [True, True, True, False, None]
    assert max(len(one["error"]) for one in shown["commands"]) <= 500
    assert shown["conversation"][-1]["text"] == "The billing service is deployed."
    assert files_holding(home, secret) == files_holding(home, "FILE CONTENT") == []
