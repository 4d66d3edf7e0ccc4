import pytest

from tests.helpers import eventually

NARROW = {"width": 400, "height": 720}

in_firefox_too = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def texts(page):
    return page.locator("a.row .text")


def row(page, text):
    return page.locator(".rows > li", has_text=text)


def press(page, name, within="#detail"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def scrolled(page):
    return page.locator("main").evaluate("main => main.scrollTop")


def expect_scrolled(page, top):
    eventually(lambda: abs(scrolled(page) - top) < 1)  # Firefox scrolls by parts of a pixel


def requests_for(page, op):
    """The bodies of the page's requests for an operation, from now on."""
    bodies = []
    page.on(
        "request", lambda it: it.url.endswith(f"/api/{op}") and bodies.append(it.post_data_json)
    )
    return bodies


def shelves(remember, count):
    return [
        remember(f"Shelf {number} is full.", type="fact", key=f"shelf{number}")
        for number in range(count)
    ]
