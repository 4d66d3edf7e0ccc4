"""Recall through the real daemon, beside BM25 alone and vectors alone.

python -m benchmarks.recall DATA
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.harness import Home
from benchmarks.recall import sets
from benchmarks.recall.baselines import Baselines
from benchmarks.recall.sets import Question
from claude_mem.client.protocol import Json

Search = Callable[[Question, int], list[Json]]


def search(home: Home, question: Question, k: int, fast: bool) -> list[Json]:
    # A dry run, so that one question's hits do not count as used in the next.
    fields = {"cwd": question.project, "k": k, "fast": fast, "dry_run": True}
    return list(home.ask("search", query=question.text, **fields)["hits"])


def hit_at_5(find: Search, question: Question) -> float:
    return any(
        hit["message"] in question.evidence and question.is_answered_by(hit["text"])
        for hit in find(question, 5)
    )


def recall_at(k: int, find: Search, question: Question) -> float:
    found = {hit["message"] for hit in find(question, k)}
    return len(found & question.evidence) / len(question.evidence)


def session_hit(find: Search, question: Question) -> float:
    return any(hit["session"] in question.sessions for hit in find(question, 10)[:1])


def main(data: Path) -> None:
    with Home() as home:
        coding, locomo, madial = (
            load(home, data) for load in (sets.coding, sets.locomo, sets.madial)
        )
        home.sync()
        answerable = [one for one in coding if one.kind != "silent"]
        held_out = [one for one in locomo if one.kind == "held out"]
        rows = [
            ("Coding hit@5", hit_at_5, answerable, True),
            ("LoCoMo turn recall@10", partial(recall_at, 10), locomo, False),
            ("  conversations 4 to 10", partial(recall_at, 10), held_out, False),
            ("LoCoMo session hit@1", session_hit, locomo, False),
            ("  conversations 4 to 10", session_hit, held_out, False),
            ("MADial recall@5", partial(recall_at, 5), madial, True),
        ]
        baselines = Baselines(home)
        columns: list[Search] = [
            baselines.keywords,
            baselines.vectors,
            partial(search, home, fast=True),
            partial(search, home, fast=False),
        ]
        print(f"{'':26}{'n':>6}{'BM25':>9}{'vectors':>9}{'--fast':>9}{'search':>9}")
        for name, measure, questions, reranked in rows:
            finds = columns if reranked else columns[:-1]
            scores = (mean(measure(find, one) for one in questions) for find in finds)
            print(
                f"{name:26}{len(questions):6}" + "".join(f"{score:9.3f}" for score in scores),
                flush=True,
            )

        def injected(question: Question) -> str:
            return str(home.ask("context", prompt=question.text, cwd=question.project)["text"])

        held = mean(one.is_answered_by(injected(one)) for one in answerable)
        silent = mean(not injected(one) for one in coding if one.kind == "silent")
        print(f"Coding: the hook holds the answer {held:.3f}, is rightly silent {silent:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
