"""A search with the reranker, in each release on the same questions, in turns."""

from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from benchmarks.harness import Home
from benchmarks.recall.__main__ import hit_at_5, search
from benchmarks.recall.sets import Question
from benchmarks.speed.everyday import questions_in
from benchmarks.speed.measuring import megabytes, row


def measure(data: Path, commands: list[str]) -> None:
    with ExitStack() as stack:
        homes = [stack.enter_context(Home(command=command)) for command in commands]
        questions = [questions_in(home, data) for home in homes]
        for home, own in zip(homes, questions, strict=True):
            load_reranker(home, own[0].project)
        turns = [list(map(_ask, homes, same)) for same in zip(*questions, strict=True)]
        for home, results in zip(homes, zip(*turns, strict=True), strict=True):
            times, hits = zip(*results, strict=True)
            row(
                f"Reranked search, {home.ask('status')['release']}",
                f"{median(times):.3f} s, hit@5 {mean(hits):.3f} of {len(hits)}, "
                f"peak {megabytes(home, 'VmHWM')} MB",
            )


def load_reranker(home: Home, project: Path) -> None:
    """The first search has it fetched, and the second loads it."""
    for _ in range(2):
        home.ask("search", query="warm up", cwd=project, dry_run=True)
        home.sync()


def _ask(home: Home, question: Question) -> tuple[float, float]:
    start = perf_counter()
    hit = hit_at_5(lambda one, k: search(home, one, k, fast=False), question)
    return perf_counter() - start, hit
