"""How long the viewer takes with a large store: python -m benchmarks.viewer [MEMORIES]

Each figure is a median, from the action to the rows on the page, in Chromium. It is given as a
multiple of loading the page with a store of one page of memories, which is timed in turn with it.
The memories are made up and have random vectors, since embedding them would take a long time.
"""

import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import DAY, Home
from benchmarks.screenshot import program_of, viewer
from benchmarks.speed.measuring import row, seconds
from claude_mem.client.config import Config
from claude_mem.daemon.server.schedule import VERSIONS
from claude_mem.daemon.store import (
    embeddings,
    injections,
    memories,
    messages,
    meta,
    scopes,
    sessions,
    versions,
)
from claude_mem.daemon.store.database import Connection, Database
from claude_mem.daemon.store.items import Position
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Message, Session, Statement

MEMORIES, ONE_PAGE = 100_000, 50
PROJECTS, MEMORIES_A_SESSION, HISTORY_DAYS = 10, 50, 150
RUNS = 5
TYPES = ("decision", "preference", "fact", "warning")
SUBJECTS = ("invoices", "thumbnails", "webhooks", "sessions", "exports", "backups", "reports")
PLACES = {
    "The list": "",
    "The list of one project": "scope=project:example/app0",
    "Its last page": "page=1000000",
    "A search": "q=where+are+the+webhooks+kept",
    "Review": "view=review",
    "Activity": "view=activity",
    "Conversations": "view=conversations",
    "Rules and cures": "view=lessons",
}


def fill(home: Home, count: int) -> None:
    embedder = Embedder(Config().embedding_model, home.paths.models)
    size, chance = len(embedder.query("size")), np.random.default_rng(0)
    database = Database(home.paths.data / "memory.db")
    with database.write() as db:
        versions.mark_outdated(db, VERSIONS)  # or the daemon would derive everything again
        embeddings.use_vector_model(db, embedder.identity)
        for first in range(0, count, MEMORIES_A_SESSION):
            when = time.time() - HISTORY_DAYS * DAY * (1 - first / count)
            for id in _add_session(db, first, when):
                vector = chance.normal(0, size**-0.5, size).astype(np.float32)
                embeddings.put_vector(db, id, vector, embedder.identity)
        meta.put(db, "last_upkeep", time.time())
    database.close()
    home.sync()


def _add_session(db: Connection, first: int, when: float) -> list[int]:
    """A conversation of which each message gave a memory. Gives its items."""
    project = f"example/app{first // MEMORIES_A_SESSION % PROJECTS}"
    scope = scopes.ensure(db, f"project:{project}")
    session = sessions.ensure(db, Session(f"session-{first}", "claude-code", f"/{project}"), scope)
    ids = []
    for turn, number in enumerate(range(first, first + MEMORIES_A_SESSION)):
        subject = SUBJECTS[number % len(SUBJECTS)]
        text = f"The {subject} of service {number} are kept in bucket {number * 7919 % 10**5}."
        message = messages.add(db, session, Message(str(number), "user", text, when + turn), turn)
        messages.set_extracted(db, message)
        statement = Statement(text, TYPES[number % len(TYPES)], tags=(subject,))
        position = Position(scope, session.id, turn, when + turn)
        ids += messages.passages_of(db, message)
        ids.append(memories.add(db, f"memory-{number}", statement, position, "user", [message]))
    sessions.set_unsummarized_from(db, session.id, None)
    injections.add(db, session.uid, ids[-1:], when, "prompt")
    return ids


def load(page: Page, address: str) -> float:
    page.goto("about:blank")
    return seconds(lambda: (page.goto(address), page.locator("a.row").first.wait_for()))


def open_row(page: Page, address: str) -> float:
    load(page, address)
    shown = page.locator(".conversation .source")
    return seconds(lambda: (page.locator("a.row").first.click(), shown.wait_for()))


def compare(name: str, own: Callable[[], float], small: Callable[[], float]) -> None:
    own()  # the first reads the store from disk
    large, base = map(median, zip(*[(own(), small()) for _ in range(RUNS)], strict=True))
    row(name, f"{large / base:.1f}x ({large * 1000:.0f} ms against {base * 1000:.0f})")


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else MEMORIES
    with Home() as large, Home() as small, sync_playwright() as playwright:
        fill(large, count)
        fill(small, ONE_PAGE)
        page = playwright.chromium.launch(executable_path=program_of("chromium")).new_page()
        with viewer(large) as address, viewer(small) as base:
            print(f"With {count:,} memories")
            for name, route in PLACES.items():
                url = f"{address}#{route}"
                compare(name, lambda url=url: load(page, url), lambda: load(page, base))
            compare("Opening a row", lambda: open_row(page, address), lambda: load(page, base))


if __name__ == "__main__":
    main()
