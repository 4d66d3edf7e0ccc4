"""One module a job. Each says what is due, and runs one id: load, compute, commit."""

import time
from collections.abc import Callable
from functools import partial

from ...tasks.queue import Job
from ..server.state import State
from ..store import files
from . import (
    capture,
    compare,
    embed,
    expire,
    extract,
    prepare,
    refine,
    summarize,
    trace,
    upkeep,
)

LIVE_SECONDS = 600

Due = Callable[[State, int], list[int]]
Run = Callable[[State, int], None]


def local(state: State) -> list[Job]:
    """From the highest priority to the lowest: what was just said goes before the backlog."""

    def job(name: str, due: Due, run: Run) -> Job:
        def run_in_turn(id: int) -> None:
            state.give_way()
            with state.changing:
                run(state, id)

        return Job(name, partial(due, state), run_in_turn)

    def just_said(state: State, limit: int) -> list[int]:
        return extract.due(state, limit, since=time.time() - LIVE_SECONDS)

    return [
        job("capture", partial(capture.due, place=files.LIVE), capture.run),
        job("capture", partial(capture.due, place=files.BACKLOG), capture.run),
        job("expire", expire.due, expire.run),
        job("extract", just_said, extract.run),
        job("embed", embed.due, embed.run),
        job("extract", extract.due, extract.run),
        job("compare", compare.due, compare.run),
        job("trace", trace.due, trace.run),
        job("summarize", summarize.due, summarize.run),
        job("upkeep", upkeep.due, upkeep.run),
    ]


def slow(state: State) -> list[Job]:
    jobs: list[tuple[str, Due, Run]] = [
        ("embedder", prepare.embedder_due, prepare.load_embedder),
        ("reranker", prepare.reranker_due, prepare.download_reranker),
        ("refine", refine.due, refine.run),
    ]
    return [Job(name, partial(due, state), partial(run, state)) for name, due, run in jobs]
