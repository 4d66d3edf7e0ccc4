"""What a sentence is, and how two statements stand to each other.

The default embedder's layers, fine-tuned by `benchmarks.memories.fit`. Its word vectors were left
as they are, so they come from its export and only the layers ship.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np

from ..records import Activity, MemoryType, Vector
from .cache import ModelError, prepare
from .exported import open_graph, spare_cores
from .words import Words

BASE_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
WEIGHTS = Path(__file__).with_name("classifier.onnx")
LONGEST_TEXT = 1000  # characters; more would not fit in the tokens that are read

TYPES: tuple[MemoryType, ...] = ("decision", "preference", "fact", "warning")
ACTIVITIES: tuple[Activity, ...] = get_args(Activity)
RELATIONS = ("replaces", "repeats", "both")
# Where each head is among the network's outputs.
LASTS, ALONE, EVERYWHERE = 0, 1, 2
TYPE, RELATION, ACTIVITY = slice(3, 7), slice(7, 10), slice(10, None)


@dataclass(frozen=True, slots=True)
class Reading:
    """Probabilities for one sentence, taken alone."""

    lasts: float
    alone: float  # that it makes sense without its conversation
    type: MemoryType  # if it lasts
    everywhere: float
    activities: dict[Activity, float]  # what a rule is for, or a request asks for


@dataclass(frozen=True, slots=True)
class Relation:
    """Probabilities for a later statement, beside an earlier one."""

    replaces: float
    repeats: float
    both: float


class Classifier:
    """Safe to share between threads."""

    def __init__(self, cache: Path, weights: Path = WEIGHTS, threads: int | None = None) -> None:
        folder = prepare("embedder", BASE_MODEL, cache)
        try:
            self._words = Words(folder)
        except Exception as error:
            raise ModelError(f"cannot read {BASE_MODEL}: delete {folder} to rebuild it") from error
        self._session = open_graph(weights, threads or spare_cores())

    def read(self, text: str) -> Reading:
        scores = self._scores(text[:LONGEST_TEXT])
        chances = 1 / (1 + np.exp(-scores))
        return Reading(
            lasts=float(chances[LASTS]),
            alone=float(chances[ALONE]),
            type=TYPES[scores[TYPE].argmax()],
            everywhere=float(chances[EVERYWHERE]),
            activities=dict(zip(ACTIVITIES, chances[ACTIVITY].tolist(), strict=True)),
        )

    def compare(self, earlier: str, later: str) -> Relation:
        odds = np.exp(self._scores(earlier[:LONGEST_TEXT], later[:LONGEST_TEXT])[RELATION])
        return Relation(*(odds / odds.sum()).tolist())

    def _scores(self, text: str, later: str | None = None) -> Vector:
        words, sides = self._words(text, later)
        (scores,) = self._session.run(None, {"words": words[None], "sides": sides[None]})
        return np.asarray(scores[0], np.float32)
