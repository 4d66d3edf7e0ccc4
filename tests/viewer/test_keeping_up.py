"""The page shows what is so now, keeps the reader's place, and outlasts the daemon."""

import json
import os
import signal

from playwright.sync_api import expect

from benchmarks.screenshot import viewer
from tests.viewer.support import (
    expect_scrolled,
    in_firefox_too,
    press,
    row,
    scrolled,
    shelves,
    texts,
)


def test_an_open_list_and_pane_follow_the_store(page, visit, remember, shared_home, project):
    talk = shared_home.converse(project, "We use MySQL for the database.", "Understood.")
    shared_home.sync()
    visit()
    row(page, "MySQL").filter(has_not_text="summary").locator("a.row").click()
    expect(page.locator("#detail .top")).not_to_contain_text("superseded")
    remember("The mascot is a heron.")
    expect(row(page, "heron")).to_be_visible()
    talk.say("We switched the database to PostgreSQL.")
    expect(page.locator("#detail .top")).to_contain_text("superseded")
    expect(page.locator(".history")).to_contain_text("PostgreSQL")


def test_a_new_row_moves_neither_the_view_nor_the_selection(page, visit, remember):
    shelves(remember, 30)
    visit()
    read = row(page, "Shelf 3 is")
    read.get_by_role("checkbox").check()
    place = read.bounding_box()
    remember("The mascot is a heron.")
    expect(texts(page)).to_have_count(31)
    assert abs(read.bounding_box()["y"] - place["y"]) < 2
    expect(read.get_by_role("checkbox")).to_be_checked()


@in_firefox_too
def test_reloading_and_going_back_keep_the_place(page, visit, remember):
    shelves(remember, 70)
    visit()
    row(page, "Shelf 40 is").locator("a.row").click()
    expect(page.locator(".statement")).to_contain_text("Shelf 40")
    top = scrolled(page)
    assert top > 0
    page.reload()
    expect_scrolled(page, top)
    expect(row(page, "Shelf 40 is")).to_be_in_viewport()

    page.locator(".pager").scroll_into_view_if_needed()
    top = scrolled(page)
    press(page, "Next", ".pager")
    expect(texts(page)).to_have_count(20)
    expect_scrolled(page, 0)
    page.go_back()
    expect(texts(page)).to_have_count(50)
    expect_scrolled(page, top)


def test_one_count_and_the_reason_for_what_is_hidden(page, home, app):
    for port in range(4):
        home.ask("remember", text=f"The port is 808{port}.", key="port", cwd=app)
    home.ask("remember", text="Answer briefly.", scope="global")
    talk = home.converse(app, "We decided to use RabbitMQ for the invoice queue.", "Understood.")
    home.sync()

    def counts_agree():
        listed = json.loads(home.run("list", "--json", cwd=app).stdout)["memories"]
        expect(page.locator(".projects [aria-current] .count")).to_have_text(str(len(listed)))
        expect(page.locator(".tally")).to_contain_text(f"{len(listed)} memor")
        expect(texts(page)).to_have_count(len(listed))
        return len(listed)

    with viewer(home) as address:
        page.goto(f"{address}#scope=project:{app}")
        assert counts_agree() >= 3
        page.get_by_role("link", name="3 superseded").click()
        expect(page.locator("a.row[data-status=superseded]")).to_have_count(3)

        (app / ".claude-memignore").write_text(f"{talk.session}\n")
        page.go_back()
        page.reload()
        assert counts_agree() == 2
        expect(page.locator(".others")).to_contain_text("hidden by .claude-memignore")

        (app / ".claude-memignore").write_text("*\n")
        expect(page.locator(".notice")).to_contain_text(".claude-memignore")
        assert counts_agree() == 1
        assert ".claude-memignore" in home.run("list", cwd=app).stderr


def test_a_frozen_daemon_is_not_called_up_to_date(page, home, app):
    home.ask("remember", text="The mascot is a heron.", cwd=app)
    home.ask("remember", text="Invoices go out monthly.", cwd=home.project("other"))
    home.sync()
    with viewer(home) as address:
        page.goto(f"{address}#scope=project:{app}")
        expect(page.locator(".pulse")).to_have_text("Up to date")
        expect(texts(page)).to_have_text(["The mascot is a heron."])
        other = page.locator(".projects a", has_text="other")
        expect(other).to_be_visible()
        os.kill(pid := home.pid(), signal.SIGSTOP)
        try:
            expect(page.locator("#outage")).to_contain_text("not answering")
            expect(page.locator(".pulse")).to_have_text("Not connected")
            other.click()
            expect(texts(page)).to_have_count(0)
        finally:
            os.kill(pid, signal.SIGCONT)
        expect(texts(page)).to_have_text(["Invoices go out monthly."])
        expect(page.locator("#outage")).to_be_hidden()


def test_a_stopped_daemon_costs_no_typing_and_leaves_no_wrong_rows(page, home, app):
    id = home.ask("remember", text="The mascot is a heron.", cwd=app)["id"]
    home.ask("remember", text="Invoices go out monthly.", cwd=home.project("other"))
    with viewer(home) as address:
        page.goto(f"{address}#scope=project:{app}&id={id}")
        press(page, "Edit")
        page.get_by_label("Text").fill("The mascot is an egret.")
        home.stop()
        press(page, "Save", "dialog")
        expect(page.locator("dialog .problem")).to_contain_text("The daemon has gone away")
        page.keyboard.press("Escape")
        press(page, "Edit")
        expect(page.get_by_label("Text")).to_have_value("The mascot is an egret.")
        press(page, "Save", "dialog")
        press(page, "Start it again", "dialog")
        expect(page.locator("dialog .problem")).to_be_empty()
        press(page, "Save", "dialog")
        expect(texts(page)).to_have_text(["The mascot is an egret."])

        home.stop()
        page.locator(".projects a", has_text="other").click()
        expect(page.locator(".results")).to_have_text("Not connected")
        press(page, "Start it again", "#outage")
        expect(texts(page)).to_have_text(["Invoices go out monthly."])
