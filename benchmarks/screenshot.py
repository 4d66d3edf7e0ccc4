"""Make docs/viewer.png from sample conversations: python -m benchmarks.screenshot

It needs a Chinese font, such as Debian's fonts-noto-cjk.
"""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import COMMAND, Home

PICTURE = Path(__file__).parents[1] / "docs" / "viewer.png"
# Chromium's headless shell builds no window around each page, and so takes less CPU.
PROGRAMS = {
    "chromium": ("chromium-headless-shell", "chromium"),
    "firefox": ("firefox-esr", "firefox"),
}

# A project, how many days ago, and the turns, the user's first.
CONVERSATIONS = [
    ("shop", 41, "We use MySQL for the database.", "Understood. I'll write the schema for it."),
    (
        "shop",
        2,
        "Never run migrations against production without a backup.",
        "I'll add a backup step to the deploy script.",
        "Always store prices as integer cents.",
        "I'll change the model.",
        "Why is filtering orders by their attributes so slow?",
        "The attributes are JSON, and each filter scans the table. A GIN index would avoid that.",
        "We switched the database to PostgreSQL. Can you port the orders table first?",
        "Done. `orders.attributes` is now `jsonb` with a GIN index, and the tests pass.",
        "The staging API runs on port 8443.",
        "I'll point the smoke tests there.",
    ),
    (
        "shop",
        1,
        "商品详情页为什么这么慢？",
        "每次请求都要查五张表，其中库存查询占了一大半时间。",
        "我们决定用 Redis 缓存商品详情，过期时间十分钟。",
        "缓存层已经加好，测试全部通过。",
    ),
    ("blog", 9, "以后提交信息都用中文写。", "明白。"),
    ("billing", 5, "Don't retry a failed charge without an idempotency key.", "I won't."),
]


def program_of(browser: str) -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS[browser])), None)


@contextmanager
def viewer(home: Home, *options: str) -> Iterator[str]:
    """Run `claude-mem ui`, and give its address."""
    command = [COMMAND, "ui", "--no-open", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=home.env) as process:
        try:
            assert process.stdout
            if not (address := process.stdout.readline().strip()):
                raise RuntimeError("`claude-mem ui` ended without an address")
            yield address
        finally:
            process.terminate()


def fill(home: Home) -> None:
    for name, days_ago, *turns in CONVERSATIONS:
        if not ((folder := home.project(name)) / ".git").exists():
            origin = f"https://github.com/example/{name}.git"
            for arguments in (["init", "-q"], ["remote", "add", "origin", origin]):
                subprocess.run(["git", *arguments], cwd=folder, env=home.env, check=True)
        home.converse(folder, *turns, days_ago=days_ago)
    home.sync()
    habit = home.ask(
        "remember", text="Keep pull requests small: one change each.", type="preference"
    )
    home.ask("pin", id=habit["id"])
    home.sync()


def main() -> None:
    with Home() as home, viewer(home) as address, sync_playwright() as playwright:
        fill(home)
        browser = playwright.chromium.launch(executable_path=program_of("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.goto(address)
        page.locator("a.row", has_text="PostgreSQL").filter(has_text="decision").first.click()
        page.locator(".history").wait_for()
        page.locator("main").evaluate("main => main.scrollTo(0, 0)")
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
