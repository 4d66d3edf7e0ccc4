"""Progress of long work, on stderr."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..connection import request
from ..errors import MemError
from ..paths import transcript_folders
from ..protocol import Json
from ..terminal import note

LINE_SECONDS = 4  # without a terminal
WORK = {
    "embedder": "preparing the embedding model",
    "reranker": "preparing the reranking model",
    "classifier": "preparing the model that finds memories",
    "split": "messages to index again: {:,}",
    "capture": "transcripts to read: {:,}",
    "embed": "passages to embed: {:,}",
    "extract": "messages to look through: {:,}",
    "cure": "failed commands to look into: {:,}",
    "compare": "memories to compare: {:,}",
    "trace": "changes to follow up: {:,}",
    "summarize": "conversations to summarize: {:,}",
    "refine": "batches of prompts for the LLM: {:,}",
}


def describe_work(status: Json) -> str:
    downloads = {
        job: f" (a download, the first time: {size // 10**6} MB so far)"
        for job, size in status["downloads"].items()
    }
    return "; ".join(
        WORK.get(job, job + ": {:,}").format(left) + downloads.get(job, "")
        for job, left in status["jobs"].items()
    )


@contextmanager
def waiting(label: str) -> Iterator[Callable[[str], None]]:
    """A spinner at a terminal, else a line now and then. Yields a way to change the label."""
    if sys.stderr.isatty():
        from rich.console import Console

        if (console := Console(stderr=True)).is_interactive:
            with console.status(label) as spinner:
                yield spinner.update
            return
    start, over = time.monotonic(), threading.Event()

    def update(text: str) -> None:
        nonlocal label
        label = text

    def now_and_then() -> None:
        while not over.wait(LINE_SECONDS):
            note(f"{time.monotonic() - start:4.0f} s  {label}")

    threading.Thread(target=now_and_then, daemon=True).start()
    try:
        yield update
    finally:
        over.set()


def catch_up(is_enough: Callable[[Json], object] = lambda status: False) -> Json:
    """Scan, wait until nothing more can be done, and return the status."""
    with waiting("Looking for transcripts") as update:
        status = request("sync", wait=0.5, profile=list(map(os.path.abspath, transcript_folders())))
        while not (status["done"] or is_enough(status)):
            last = "exchanging with the linked folder" if status["link"] else "finishing"
            work = describe_work(status) or last
            update(work[0].upper() + work[1:])
            status = request("sync", wait=0.5, scan=False)
    return status


def require_all_done(status: Json) -> None:
    if status["pending"] or status["failed"]:
        blocked = ", ".join(f"{job} ({left:,})" for job, left in status["jobs"].items())
        lines = [f"Blocked jobs: {blocked}." if blocked else "Some jobs failed."]
        raise MemError("blocked", "\n".join(lines + status["problems"]))
