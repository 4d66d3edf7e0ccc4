from playwright.sync_api import expect

from claude_mem.daemon.recall.matching import CANDIDATES
from tests.viewer.support import NARROW, in_firefox_too, press, row, texts

CODE = "def retry(job):\n    # wait **longer** each time\n    return backoff(job)"


def test_a_project_comes_with_the_global_memories(page, visit, remember, shared_home):
    remember("The queue holds ten jobs.")
    shared = shared_home.ask("remember", text="Spell colour the British way.", scope="global")
    try:
        visit(q="British spelling")
        expect(texts(page).first).to_have_text(shared["text"])
    finally:
        shared_home.ask("forget", ids=[shared["id"]])


def test_the_status_narrows_a_search_before_it_is_ranked(
    page, visit, remember, shared_home, project
):
    talk = shared_home.converse(project, "Hello there.")
    for number in range(CANDIDATES + 10):  # all of them match better
        talk.say(f"The parking permit for bay {number}.", role="assistant")
    lapsed = remember("Visitors once needed a permit to come in at all.", expires="2020-01-01")
    shared_home.sync()
    visit(q="parking permit", status="expired")
    expect(texts(page)).to_have_text([lapsed["text"]])


def test_a_hit_opens_at_its_place_in_the_whole_conversation(new_page, visit, shared_home, project):
    filler = "\n\n".join(f"Step {n} copies the next table, and checks its rows." for n in range(40))
    reply = f"{filler}\n\nThe webhooks were retried too fast:\n\n```python\n{CODE}\n```\n\n{filler}"
    turns = [f"Turn number {number} of the talk." for number in range(120)]
    shared_home.converse(project, *turns[:61], reply, *turns[62:])
    shared_home.sync()
    for page in (new_page(), new_page(viewport=NARROW)):
        visit(page, q="why is the webhook retrying")
        row(page, "passage").first.click()
        matches = page.locator(".source mark.match")
        expect(matches).to_have_text(["webhooks", "retried", "retry"])
        expect(matches.first).to_be_in_viewport()
        assert page.locator(".source code.block").inner_text() == CODE

    press(page, "Show earlier messages (60)")
    expect(page.locator(".conversation li", has_text="number 60 ")).to_be_in_viewport()
    for button in ("earlier messages (10)", "later messages (56)", "later messages (6)"):
        press(page, f"Show {button}")
    expect(page.locator(".conversation li")).to_have_count(120)
    expect(page.locator("button.more")).to_have_count(0)


def test_chinese_words_of_the_query_are_marked(page, visit, shared_home, project):
    shared_home.converse(project, "这是怎么回事？", "原因是用戶身份驗證的令牌提前失效了。")
    shared_home.sync()
    visit(q="身份验证")
    row(page, "令牌").first.click()
    expect(page.locator("#detail mark.match").first).to_have_text("身份驗證")


@in_firefox_too
def test_focus_stays_in_sight_in_a_narrow_window(new_page, visit, remember):
    remember("The cache is warmed at dawn.")
    page = new_page(viewport=NARROW)
    visit(page, q="cache")
    pane, box = page.locator("#detail"), page.get_by_role("searchbox")
    texts(page).first.click()
    expect(page.locator(".statement")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("a.row").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(pane).to_be_focused()
    page.keyboard.press("/")
    expect(pane).to_be_hidden()
    expect(box).to_be_focused()
    texts(page).first.click()
    expect(page.locator(".statement")).to_be_visible()
    for key in ["Shift+Tab"] * 3 + ["Tab"] * 12:  # last, since it may end in the browser's own bars
        page.keyboard.press(key)
        assert page.locator(":is(main, header) :focus").count() == 0
