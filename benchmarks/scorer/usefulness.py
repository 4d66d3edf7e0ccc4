"""A model's grades of single candidates, for the prompts that the past bears on.

The histories' own labels say when to speak, but name only a few strings of what to say.
usefulness.txt holds a grade for each digest of a prompt and a candidate, and none of their text.
"""

import hashlib
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.replay.history import History
from benchmarks.replay.measures import Moment
from benchmarks.scorer import rescore
from benchmarks.scorer.cases import Case
from benchmarks.scorer.record import Recording
from claude_mem.daemon.recall.block import compose
from claude_mem.daemon.recall.scorer import Scorer
from claude_mem.daemon.store.items import Item

FILE = Path(__file__).with_name("usefulness.txt")
WORTH = {"0": 0.0, "1": 0.7, "2": 1.0}
GRADED, TOKENS_SHOWN = 5, 140


def questions(history: History, recording: Recording, scorer: Scorer) -> Iterator[str]:
    """For each prompt, what came before it and its best candidates that have no grade yet."""
    known = _grades()
    for moment, case in _welcome(recording):
        best = [hit.item for hit in rescore.best_hits(case, scorer, GRADED)]
        open_ = [item for item in best if _digest(moment, item) not in known and item.text]
        random.Random(0).shuffle(open_)
        events = history.sessions[moment.session]["events"]
        before = [one for one in events[: events.index(moment.event)] if one["kind"] != "tool"]
        lines = [f"opened with: {before[0]['text'][:200]!r}"] if before else ["a first prompt"]
        lines += [f"just before: {one['text'][-300:]!r}" for one in before[1:][-1:]]
        lines += [f"PROMPT: {moment.event['text'][:600]!r}"]
        for item in open_:
            (shown,) = compose([item], TOKENS_SHOWN, case.terms)[1]
            kind = item.role if item.type == "passage" else item.type
            lines.append(f"{_digest(moment, item)} [{kind}] {' '.join(shown.text.split())}")
        if open_:
            yield "\n".join(lines)


def grade(recording: Recording) -> None:
    known = _grades()
    for moment, case in _welcome(recording):
        case.grades = np.array([known.get(_digest(moment, item), np.nan) for item in case.items])


def _welcome(recording: Recording) -> Iterator[tuple[Moment, Case]]:
    return (pair for pair in recording.with_moments() if pair[1].welcome)


def _digest(moment: Moment, item: Item) -> str:
    what = f"{item.type} {item.session}" if item.type in ("handoff", "summary") else item.text
    return hashlib.sha256(f"{moment.event['id']} {what}".encode()).hexdigest()[:8]


def _grades() -> dict[str, float]:
    grades = FILE.read_text(encoding="utf-8").partition("\n\n")[2].split()
    return {one[:-2]: WORTH[one[-1]] for one in grades}
