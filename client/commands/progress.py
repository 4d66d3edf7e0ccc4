"""Progress of long work, on stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..connection import request
from ..errors import MemError
from ..paths import transcript_folders
from ..protocol import Json
from ..terminal import note

LINE_SECONDS = 5  # without a terminal
WORK = {
    "embedder": "preparing the embedding model",
    "reranker": "preparing the reranking model",
    "classifier": "preparing the model that finds memories",
    "split": "messages to index again: {:,}",
    "capture": "transcripts to read: {:,}",
    "embed": "passages to embed: {:,}",
    "extract": "messages to look through: {:,}",
    "summarize": "conversations to summarize: {:,}",
    "refine": "batches of prompts for the LLM: {:,}",
}


def describe_work(status: Json) -> str:
    return "; ".join(
        WORK.get(job, job + ": {:,}").format(left)
        + " (a download, the first time)" * (job in status["downloads"])
        for job, left in status["jobs"].items()
    )


@contextmanager
def waiting(label: str) -> Iterator[Callable[[str], None]]:
    """A spinner at a terminal, else a line now and then. Yields a way to change the label."""
    if sys.stderr.isatty():
        from rich.console import Console

        with Console(stderr=True).status(label) as spinner:
            yield spinner.update
        return
    last_time, last_text = time.monotonic() - LINE_SECONDS, ""

    def now_and_then(text: str) -> None:
        nonlocal last_time, last_text
        if text != last_text and time.monotonic() - last_time >= LINE_SECONDS:
            last_time, last_text = time.monotonic(), text
            note(text)

    yield now_and_then


def catch_up() -> Json:
    """Scan, wait until nothing more can be done, and return the status."""
    with waiting("Looking for transcripts") as update:
        status = request("sync", wait=0.5, profile=list(map(os.path.abspath, transcript_folders())))
        while not status["done"]:
            update(describe_work(status).capitalize() or "Finishing")
            status = request("sync", wait=0.5, scan=False)
    return status


def require_all_done(status: Json) -> None:
    if status["pending"] or status["failed"]:
        blocked = ", ".join(f"{job} ({left:,})" for job, left in status["jobs"].items())
        lines = [f"Blocked jobs: {blocked}." if blocked else "Some jobs failed."]
        raise MemError("blocked", "\n".join(lines + status["problems"]))
