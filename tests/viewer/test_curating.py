import json

from playwright.sync_api import expect

from benchmarks.screenshot import viewer
from tests.helpers import exported, memories
from tests.viewer.support import in_firefox_too, press, requests_for, row, shelves, texts


@in_firefox_too
def test_selecting_archiving_and_undoing_by_keyboard(page, visit, remember, shared_home):
    stored = shelves(remember, 5)
    shared_home.ask("pin", id=stored[4]["id"])
    visit()
    expect(texts(page)).to_have_count(5)
    for key in ("j", "x", "j", "j", "Shift+J"):
        page.keyboard.press(key)
    expect(page.locator(".selection")).to_contain_text("3 selected")
    page.keyboard.press("a")
    expect(texts(page)).to_have_text(["Shelf 3 is full.", "Shelf 0 is full."])
    expect(page.locator(".others")).to_contain_text("3 archived")
    expect(page.locator(".selection")).to_be_hidden()
    page.keyboard.press("u")
    expect(texts(page)).to_have_count(5)
    expect(row(page, "Shelf 4")).to_contain_text("pinned")


def test_undoing_does_not_renew_what_had_expired(page, visit, remember):
    remember("The trial has run out.", expires="2020-01-01")
    visit(view="review")
    page.get_by_role("checkbox").check()
    press(page, "Archive", ".selection")
    expect(texts(page)).to_have_count(0)
    press(page, "Undo", "#toast")
    expect(row(page, "trial")).to_contain_text("expired")


def test_moving_a_range(page, visit, remember, shared_home, project):
    elsewhere = shared_home.ask("remember", text="Pens are blue.", cwd=shared_home.project("depot"))
    shelves(remember, 5)
    visit()
    row(page, "Shelf 3").get_by_role("checkbox").click()
    row(page, "Shelf 1").get_by_role("checkbox").click(modifiers=["Shift"])
    press(page, "Move", ".selection")
    page.locator("dialog select").select_option(elsewhere["scope"])
    press(page, "Move", "dialog")
    expect(texts(page)).to_have_text(["Shelf 4 is full.", "Shelf 0 is full."])
    assert shared_home.ask("list", scope=elsewhere["scope"])["total"] == 4


def test_forgetting_many_shows_them_all(page, visit, remember, shared_home, project):
    shared_home.converse(project, "We decided to use RabbitMQ for the invoice queue.", "Fine.")
    shared_home.sync()
    scope = f"project:{project}"
    (said,) = memories(shared_home, all=False, scope=scope)
    shared_home.ask("edit", id=said["id"], text="Invoices wait in RabbitMQ.")
    long = remember(f"The manifest lists {'crates, barrels, ' * 30}and last of all the anchor.")
    shared_home.ask("pin", id=shelves(remember, 13)[0]["id"])
    visit()
    expect(row(page, "Shelf 12")).to_be_visible()
    page.keyboard.press("*")
    page.keyboard.press("f")
    listed = page.locator("dialog li")
    expect(listed.filter(has_text="Shelf")).to_have_count(13)
    expect(listed.filter(has_text="pinned")).to_contain_text("Shelf 0 ")
    expect(listed.filter(has_text="edited")).to_contain_text("Invoices wait")
    expect(listed.filter(has_text="manifest")).to_contain_text(long["text"])
    expect(listed.filter(has_text="in a conversation")).to_contain_text("We decided")
    press(page, "Forget for good", "dialog")
    expect(page.locator("#toast")).to_have_text("Forgotten.")
    assert memories(shared_home, all=False, scope=scope) == []


def test_a_double_click_acts_once(page, visit, remember):
    for name in ("trial", "lease", "permit"):
        remember(f"The {name} has run out.", key=name, expires="2020-01-01")
    renewals, forgettings = requests_for(page, "renew"), requests_for(page, "forget")
    visit(view="review")
    page.get_by_role("button", name="Renew").first.click()
    expect(texts(page)).to_have_count(2)
    page.mouse.down(click_count=2)  # the pair's second, on the row that has moved up
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Forget").first.dblclick()
    expect(page.locator("dialog")).to_have_count(1)
    page.get_by_role("button", name="Forget for good").dblclick()
    expect(texts(page)).to_have_count(1)
    assert len(renewals) == 1
    assert [one.get("dry_run") for one in forgettings] == [True, None]


def test_renewing_keeps_an_expiry_that_is_still_ahead(page, visit, remember, shared_home):
    memory = remember("The trial covers five seats.", expires="30d")
    visit(id=memory["id"])
    expect(page.locator(".statement")).to_be_visible()
    page.keyboard.press("r")
    expect(page.locator("#toast")).to_contain_text("keeps its expiry")
    assert shared_home.ask("show", id=memory["id"])["expires"] == memory["expires"]


def test_a_suggestion_is_shown_as_one_until_it_is_kept(page, home, other_home, app):
    other_home.ask("remember", text="Tabs may be better here.", cwd=app)
    unsure = [one | {"suggested": True} if "text" in one else one for one in exported(other_home)]
    (file := home.path / "unsure.jsonl").write_text(
        "".join(f"{json.dumps(one)}\n" for one in unsure)
    )
    home.run("import", file)
    with viewer(home) as address:
        page.goto(address)
        expect(page.locator(".tally")).to_contain_text("0 memories")
        page.get_by_role("link", name="1 suggested").click()
        page.get_by_role("checkbox").check()
        press(page, "Archive", ".selection")
        expect(texts(page)).to_have_count(0)
        press(page, "Undo", "#toast")
        page.locator("a.row .suggested").click()
        press(page, "Keep")
        expect(page.locator(".suggested")).to_have_count(0)
    assert home.ask("list", cwd=app)["total"] == 1
