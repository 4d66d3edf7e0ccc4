"""The views of conversations, and of rules and cures."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.helpers import repository
from tests.viewer.support import row, texts
from tests.work.support import Worker

RULE = "Always run the linter before you commit."


def test_conversations_by_day_with_their_work(page, visit, shared_home, project):
    repository(project)
    export = Worker(shared_home, project, "Stream the CSV export", 2, "streaming")
    export.edit(project / "src/export.py")
    export.run("git commit -m 'Write rows in batches'", "[streaming 4f2a9c1] Write rows in batches")
    export.say("The exporter now streams. The PDF export needs the same change.")
    login = Worker(shared_home, project, "Rename the login button", 10, "main")
    login.edit(project / "web/login.html").say("It now reads Sign in.")
    shared_home.converse(shared_home.project("elsewhere"), "Said in another project", days_ago=20)
    shared_home.sync()
    visit(view="conversations")
    expect(page.locator(".day")).to_have_count(2)
    for shown in ("claude-code", "streaming", "src/export.py", "4f2a9c1"):
        expect(page.locator("a.row").first).to_contain_text(shown)

    page.get_by_label("Changed file").fill("web")
    page.keyboard.press("Enter")
    expect(texts(page)).to_have_text(["Rename the login button"])
    page.go_back()
    expect(page.get_by_label("Changed file")).to_be_empty()
    page.get_by_label("From").fill(str(date.today() - timedelta(days=5)))
    expect(texts(page)).to_have_count(1)
    title = texts(page).inner_text()
    texts(page).click()
    expect(page.locator(".handoff")).to_contain_text("PDF export")
    expect(page.locator(".conversation")).to_contain_text("The exporter now streams.")

    shared_home.ask("context", cwd=project, session="the next one")
    visit(view="activity")
    given = row(page, "Why: Where the last work stopped")
    expect(given.locator(".type")).to_have_text("handoff")
    expect(given.locator("dt:text-is('Branch') + dd")).to_have_text("streaming")
    given.click()
    expect(page.locator(".statement")).to_have_text(title)


def test_a_handoff_that_a_prompt_was_given_is_a_table_too(page, visit, shared_home, project):
    repository(project)
    export = Worker(shared_home, project, "Stream the CSV export", 1, "streaming")
    export.edit(project / "src/export.py").say("The exporter now streams.")
    shared_home.sync()
    shared_home.ask("context", prompt="Continue the CSV export", cwd=project, session="next")
    assert " · handoff · " in shared_home.run("injections", cwd=project).stdout
    visit(view="activity")
    expect(page.locator(".handoff dt:text-is('Branch') + dd")).to_have_text("streaming")


def test_how_often_a_rule_and_a_cure_were_said_given_and_needed_again(
    page, visit, shared_home, project
):
    def work(days_ago):
        worker = Worker(shared_home, project, RULE, days_ago)
        worker.fail("pytest tests", "ModuleNotFoundError: No module named 'shop'")
        worker.run("PYTHONPATH=src pytest tests", "3 passed").say("The tests pass.")
        shared_home.sync()

    def record(text):
        return row(page, text).locator(".record dd")

    work(days_ago=3)
    work(days_ago=2)
    visit(view="lessons")
    for text in ("linter", "PYTHONPATH"):
        expect(record(text)).to_have_text(["2", "0", "0"])
    shared_home.ask("context", cwd=project, session="a new one")
    work(days_ago=-0.01)
    for text in ("linter", "PYTHONPATH"):
        expect(record(text)).to_have_text(["3", "1", "1"])
