import functools
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.forking import QuickHome
from benchmarks.screenshot import program_of, viewer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def shared_home(models):
    """One daemon for the tests that leave it running; each of them has a project of its own."""
    with QuickHome() as home:
        home.configure(relevance_floor=0)  # so that no test rests on a close call of the scorer
        yield home


@pytest.fixture(scope="package")
def address(shared_home):
    with viewer(shared_home) as address:
        yield address


@pytest.fixture
def project(shared_home, request):
    return shared_home.project(request.node.name)


@pytest.fixture
def remember(shared_home, project):
    return lambda text, **fields: shared_home.ask("remember", text=text, cwd=project, **fields)


# Playwright keeps an event loop running, which must end before other tests start theirs.
@pytest.fixture(scope="package")
def launch():
    @functools.cache
    def launch(name):
        if not (program := program_of(name)):
            pytest.skip(f"there is no `{name}` on PATH to drive the viewer in")
        if name == "chromium":
            return playwright.chromium.launch(executable_path=program)
        # This channel drives an unpatched Firefox, by WebDriver BiDi.
        return playwright.firefox.launch(executable_path=program, channel="moz-firefox")

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def browser(launch, request):
    return launch(getattr(request, "param", "chromium"))


@pytest.fixture
def new_page(browser):
    """Pages that fail their test on a script error, a policy violation or an outside request."""
    pages, faults = [], []

    def new_page(**options):
        page = browser.new_page(**{"viewport": {"width": 1300, "height": 800}} | options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda it: it.url.startswith("http://127.0.0.1:") or faults.append(it))
        pages.append(page)
        return page

    yield new_page
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def visit(request, address, project):
    def visit(page=None, **route):
        page = page or request.getfixturevalue("page")
        page.goto(f"{address}#{urlencode({'scope': f'project:{project}'} | route)}")

    return visit
