"""The fitted model: a score that orders candidates, and the probability that each one helps.

The score is a weighted sum of a candidate's features. For the probability, boosted trees read the
candidate, the moment and the best of its rivals. `python -m benchmarks.scorer` fits both.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from ...client.config import Config
from ...tasks.records import Vector
from ..store.items import Item, Memory
from .features import Features
from .hits import Hit
from .periods import DAY
from .trees import Tree, shares

WEIGHTS_FILE = Path(__file__).with_name("scorer.json")
TREES_FILE = Path(__file__).with_name("scorer_trees.json")
JUDGED = 5  # the first hits, which the trees see together
SUBJECT_TERMS = 2.5  # a prompt with more says what it continues
CURE = 6.0  # log odds for an error that a cure matches; too few prompts have one to fit it
DISMISSAL, MISSING_FILE = -2.0, -1.0  # what each "not useful", and a file that has gone, cost
_ADJUSTMENTS = {"freshness", "importance", "use", "dismissed", "names a missing file"}
_UNFITTED = {*_ADJUSTMENTS, "reranker"}
_POOLED = (
    *("cosine", "meaning", "words", "share matched", "longest word matched", "conversation"),
    *("same branch", "same files", "last conversation"),
    *("memory", "rule for this", "said by the user", "interim"),
)

Purpose = Literal["search", "prompt"]


@dataclass(frozen=True)
class Scorer:
    ranking: Features
    trees: Sequence[Tree]

    @classmethod
    def for_purpose(cls, purpose: Purpose, embedder: str | None) -> Self:
        trees = _trees[purpose]["default" if embedder == _fitted["embedder"] else "any embedder"]
        return cls(_fitted[purpose], trees)

    def scored(self, hit: Hit, moment: Features, config: Config, now: float) -> Hit:
        parts = _weighted(ranking_features(hit.features, moment), self.ranking)
        return replace(hit, parts=parts | _adjustments(hit.item, config, now))

    def judged(self, hits: list[Hit], moment: Features) -> list[Hit]:
        """The hits, in the same order, with their probabilities."""
        return [
            replace(hit, odds=shares(self.trees, features) | _unfitted_odds(hit))
            for hit, features in zip(hits, odds_features(hits, moment), strict=True)
        ]


def ranking_features(hit: Features, moment: Features) -> Features:
    """The candidate's own, and those that count only at some moments."""
    first, question = moment.get("first prompt", 0), moment["question"]
    recent, handoff = hit.get("last conversation", 0), hit.get("handoff", 0)
    going_on = moment.get("continues", 0)
    subject = float(moment.get("words to look up", 0) >= math.log1p(SUBJECT_TERMS))
    return hit | {
        "last conversation, at the start": recent * first,
        "last conversation, for a question": recent * question,
        "meaning, for a question": hit.get("meaning", 0) * question,
        "words, for a question": hit.get("words", 0) * question,
        "handoff, if it continues": handoff * going_on,
        "this branch, if it continues": handoff * hit.get("same branch", 0) * going_on,
        "last conversation, if it continues": handoff * recent * going_on * (1 - subject / 2),
        "words, if it continues": hit.get("longest word matched", 0) * handoff * going_on * subject,
        "meaning, if it continues": hit.get("meaning", 0) * going_on * (1 - handoff * subject),
        "last turns, if it looks back": hit.get("words of the last turns", 0)
        * moment["looks back"],
        "handoff, at the start": handoff * first,
        "handoff, for a question": handoff * question,
        "rule, at the start": hit.get("rule for this", 0) * first,
        "last turns, for a short prompt": hit.get("words of the last turns", 0)
        * -moment["length of the prompt"],
    }


def odds_features(hits: Sequence[Hit], moment: Features) -> list[Features]:
    """For each hit: its own, those of the moment, and those of the first few together."""
    if not (first := hits[:JUDGED]):
        return []
    columns = {name: [hit.features.get(name, 0) for hit in first] for name in _POOLED}
    scores = list(map(_fitted_score, hits))
    best = max(scores[:JUDGED])
    shared = {
        **moment,
        **{f"highest: {name}": max(values) for name, values in columns.items()},
        **{f"mean: {name}": sum(values) / len(values) for name, values in columns.items()},
        "best score": best,
    }
    return [
        {
            **shared,
            **{f"own: {name}": one for name, one in ranking_features(hit.features, moment).items()},
            "score": score,
            "behind the best": best - score,
        }
        for hit, score in zip(hits, scores, strict=True)
    ]


def continues(prompt: Vector, embedder: str) -> float:
    """The probability that a prompt asks to go on with earlier work."""
    if embedder != _fitted["embedder"]:
        return 0.0
    return 1 / (1 + math.exp(-float(prompt @ _continuation[:-1] + _continuation[-1])))


def _fitted_score(hit: Hit) -> float:
    return sum(part for name, part in hit.parts.items() if name not in _UNFITTED)


def _unfitted_odds(hit: Hit) -> Features:
    adjusted = {name: hit.parts[name] for name in hit.parts.keys() & _ADJUSTMENTS}
    return adjusted | {"cure": CURE * hit.features.get("cure", 0)}


def _weighted(features: Features, weights: Features) -> Features:
    return {
        name: value * weights[name] for name, value in features.items() if value and name in weights
    }


def _adjustments(item: Item, config: Config, now: float) -> Features:
    """What the user has set or said. The settings only order near-ties."""
    age = max(0, now - (item.last_said if isinstance(item, Memory) else item.time)) // DAY
    parts = {"freshness": config.freshness_weight * 0.5 ** (age / 30)}
    if not isinstance(item, Memory):
        return parts
    uses = item.access_count + item.times_said - 1
    cooled = now - item.last_used > config.cool_after_days * DAY and not item.pinned
    return parts | {
        "importance": config.importance_weight * (1 if item.pinned else item.importance),
        "use": config.use_weight * (-1 if cooled else min(1, math.log10(1 + uses))),
        "dismissed": DISMISSAL * item.dismissals,
        "names a missing file": MISSING_FILE * bool(item.missing_file),
    }


_fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
_trees = json.loads(TREES_FILE.read_text(encoding="utf-8"))
_continuation = np.array(_fitted["continuation"], np.float32)
