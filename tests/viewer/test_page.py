import re

import pytest
from playwright.sync_api import expect

from benchmarks.screenshot import viewer
from tests.viewer.support import in_firefox_too, press, shelves, texts

MARKUP = "<script>document.title = 'ran'</script> <img src=x onerror=alert(1)>"


@in_firefox_too
def test_markup_stays_text_everywhere(page, visit, shared_home, project, remember):
    memory = remember(f"The widget embeds {MARKUP}", tags=["<b>bold</b>"])
    shared_home.ask("pin", id=memory["id"])
    talk = shared_home.converse(project, f"Why does the banner show {MARKUP} to visitors?")
    shared_home.sync()
    shared_home.ask("context", cwd=project, session=talk.session)

    def shows_as_text(selector):
        expect(page.locator(selector).filter(has_text=MARKUP).first).to_be_visible()
        assert page.locator("body :is(script, img[onerror])").count() == 0
        assert page.title() != "ran"

    visit(id=memory["id"])
    shows_as_text("a.row")
    shows_as_text(".statement")
    expect(page.locator(".tags")).to_have_text("#<b>bold</b>")
    press(page, "Forget")
    shows_as_text("dialog li")
    press(page, "Cancel", "dialog")
    visit(q="banner visitors")
    page.locator("a.row", has_text="passage").first.click()
    shows_as_text(".conversation .source")
    visit(view="activity")
    shows_as_text(".injection h3")
    shows_as_text(".injection a.row")


def test_filters_and_going_back(page, visit, remember, shared_home):
    fact = remember("The queue holds ten jobs.", type="fact", tags=["queue"])
    warning = remember("Never deploy on a Friday.", type="warning")
    lapsed = remember("The office is closed for painting.", type="fact", expires="2020-01-01")
    shared_home.ask("remember", text="Invoices go out monthly.", cwd=shared_home.project("other"))
    visit()
    expect(texts(page)).to_have_text([warning["text"], fact["text"]])
    for label, value, memory in [
        ("Type", "warning", warning),
        ("Tag", "queue", fact),
        ("Status", "expired", lapsed),
    ]:
        page.get_by_label(label).select_option(value)
        expect(texts(page)).to_have_text([memory["text"]])
        page.go_back()
        expect(texts(page)).to_have_count(2)
    visit(type="summary")
    page.get_by_role("link", name="Clear the filters").click()
    expect(texts(page)).to_have_count(2)
    page.locator(".projects a", has_text="other").click()
    expect(texts(page)).to_have_text(["Invoices go out monthly."])


def test_what_the_user_said_is_listed_before_later_summaries(page, visit, remember):
    remember("The queue holds ten jobs.", type="fact")
    remember("We looked at the exporter together.", type="summary")
    visit()
    expect(page.locator("a.row .type")).to_have_text(["fact", "summary"])


def test_pages_of_a_long_list(page, visit, remember):
    shelves(remember, 53)
    visit()
    expect(texts(page)).to_have_count(50)
    press(page, "Next", ".pager")
    expect(texts(page)).to_have_text([f"Shelf {number} is full." for number in (2, 1, 0)])


def test_search_explains_its_ranks_and_is_not_use(page, visit, remember, shared_home):
    memory = remember("用户身份验证改用短信验证码。")
    remember("Logs are kept for a week.")
    shared_home.sync()
    visit()
    page.get_by_role("searchbox").fill("身份验证")
    first = page.locator("a.row").first
    expect(first.locator(".reasons")).to_contain_text("words +")
    expect(first).to_contain_text(memory["text"])
    score, *parts = re.findall(
        r"-?\d+\.\d+", first.locator(".reasons").inner_text().replace("−", "-")
    )
    assert float(score) == pytest.approx(sum(map(float, parts)), abs=0.05)
    page.keyboard.press("Enter")
    expect(first.locator(".reasons")).to_contain_text("reranker +")
    assert shared_home.ask("show", id=memory["id"])["access_count"] == 0


def test_source_history_and_restoring(page, visit, shared_home, project):
    shared_home.converse(project, "We use MySQL for the database.", "Understood.", days_ago=9)
    shared_home.converse(project, "We switched the database to PostgreSQL.", "I will port it.")
    shared_home.sync()
    visit()
    memories = page.locator("a.row:not(:has([data-type=summary]))")
    memories.filter(has_text="PostgreSQL").click()
    expect(page.locator(".conversation .source mark")).to_contain_text("PostgreSQL")
    expect(page.locator(".conversation")).to_contain_text("I will port it.")
    page.locator(".history [data-status=superseded] a").click()
    expect(page.locator(".statement")).to_contain_text("MySQL")
    press(page, "Restore")
    expect(memories.filter(has_text="MySQL")).to_be_visible()


def test_a_reworded_memory_is_found_in_a_long_message(page, visit, shared_home, project):
    rule = "**Never** commit `*.lock` files to this repository."
    shared_home.converse(project, "\n".join(["Good morning."] * 40 + [rule]))
    shared_home.sync()
    stored = shared_home.ask("list", scope=f"project:{project}")["memories"]
    (id,) = (one["id"] for one in stored if one["type"] != "summary")
    shared_home.ask("edit", id=id, text="Never commit lock files.")
    visit(id=id)
    marks = page.locator(".source mark")
    expect(marks.first).to_have_text("Never")
    assert "".join(marks.all_inner_texts()) == "Never commit *.lock files to this repository."


@in_firefox_too
def test_editing_pinning_and_forgetting(page, visit, remember, shared_home):
    id = remember("Backups run at midnight.", expires="30d")["id"]
    visit(id=id)
    press(page, "Edit")
    page.get_by_label("Text").fill("  ")
    press(page, "Save", "dialog")
    expect(page.locator("dialog .problem")).to_contain_text("empty")
    page.get_by_label("Text").fill("Backups run at noon.")
    page.get_by_label("Tags").fill("ops，备份")
    page.get_by_label("Expires").fill("")
    press(page, "Save", "dialog")
    expect(texts(page)).to_have_text(["Backups run at noon."])
    press(page, "Pin")
    expect(page.locator("a.row .pinned")).to_be_visible()
    stored = shared_home.ask("show", id=id)
    assert (stored["tags"], stored["expires"], stored["pinned"]) == (["ops", "备份"], None, True)

    press(page, "Forget")
    expect(page.locator("dialog")).to_contain_text("1 memory")
    assert shared_home.ask("list", scope=stored["scope"])["total"] == 1
    press(page, "Forget for good", "dialog")
    expect(page.locator("#detail")).to_be_hidden()
    expect(page.locator(".empty")).to_contain_text("No memories yet")
    assert shared_home.ask("list", scope=stored["scope"], status="any")["total"] == 0


def test_review_renews(page, visit, remember, shared_home):
    lapsed = remember("The trial licence covers five seats.", expires="2020-01-01")
    remember("The linter runs before each commit.")
    visit(view="review")
    expect(texts(page)).to_have_text([lapsed["text"]])
    press(page, "Renew", ".rows")
    expect(page.locator(".empty")).to_contain_text("Nothing to review")
    assert shared_home.ask("show", id=lapsed["id"])["status"] == "active"


def test_the_keyboard(page, visit, remember):
    older = remember("Fonts are served from our own host.")
    remember("The cache is warmed at dawn.")
    visit()
    expect(texts(page)).to_have_count(2)
    for key in ("j", "Enter", "j"):
        page.keyboard.press(key)
    expect(page.locator(".statement")).to_have_text(older["text"])
    page.keyboard.press("p")
    expect(page.locator("a.row:has(.pinned)")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()
    page.keyboard.press("4")
    expect(page.locator("h1")).to_have_text("Queue")
    page.keyboard.type("/jk 4")
    expect(page.get_by_role("searchbox")).to_have_value("jk 4")


def test_narrow_dark_and_chinese(new_page, visit, remember):
    remember(f"镜像地址是 registry.example/{'long-name/' * 30}")
    page = new_page(viewport={"width": 340, "height": 700}, color_scheme="dark", locale="zh-CN")
    fits = "element => element.scrollWidth <= element.clientWidth"
    titles = {"review": "回顾", "activity": "动态", "queue": "队列", "conversations": "对话"}
    for view, title in (titles | {"lessons": "规则与解法", "": "记忆"}).items():
        visit(page, view=view)
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.locator("html").evaluate(fits) and page.locator("main").evaluate(fits)
    texts(page).click()
    expect(page.locator(".statement")).to_be_in_viewport()
    assert page.locator("#detail").evaluate(fits)
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 64


def test_an_empty_store_a_blocked_job_and_outages(page, home):
    home.configure(embedding_model=str(home.path / "no-model"), reranker_model="")
    with viewer(home) as address:
        page.goto(address)
        expect(page.locator(".empty")).to_contain_text("claude-mem init")
        page.locator(".pulse", has_text="problem").click()
        expect(page.locator(".problems")).to_contain_text("embedder job is blocked")
        expect(page.locator(".jobs")).to_contain_text("Prepare the embedding model")
        press(page, "Try again", "main")
        expect(page.locator("#toast")).to_have_text("Trying again.")

        home.stop()
        expect(page.locator("#outage")).to_contain_text("The daemon has gone away")
        assert home.pid() is None
        press(page, "Start it again", "#outage")
        expect(page.locator("#outage")).to_be_hidden()
        assert home.pid()
    expect(page.locator("#outage")).to_contain_text("The viewer has stopped")
