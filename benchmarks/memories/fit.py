"""Fits the extractor's weights: python -m benchmarks.memories.fit DATA"""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from sklearn.linear_model import LogisticRegression

from benchmarks.memories.labelled import Prompt, prompts, written
from claude_mem.tasks.extract import extract, judge
from claude_mem.tasks.extract.judge import Candidate, Classifier, Weights
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Embed, Message

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DURABLE_WEIGHT = 3
WRITTEN_WEIGHT = 0.4  # our own sentences are tidier than real prompts
WRITTEN = "written"  # a feature of our own sentences, so that they do not set the base rate


@dataclass(frozen=True)
class Example:
    candidate: Candidate
    label: bool
    weight: float = 1.0


def fit(labelled: Sequence[Prompt], embed: Embed) -> Weights:
    lasting, passing = _written("lasting.txt", True), _written("passing.txt", False)
    real = [example for prompt in labelled for example in _examples(prompt)]
    work = [replace(example, label=False) for example in lasting + passing]
    talk = [replace(example, weight=3) for example in _written("small_talk.txt", True)]
    return Weights(
        model=MODEL,
        lasting=_with_threshold(labelled, real, lasting + passing, embed),
        lasting_alone=_regression(lasting + passing, embed, list(judge.CUES), scale=4),
        small_talk=_regression(work + talk, embed, [], scale=8),
        lasting_by_wording=_with_threshold(labelled, real, lasting + passing, None),
    )


def left_out_in_turn(labelled: Sequence[Prompt], embed: Embed, model: str = MODEL) -> list[bool]:
    """Whether each prompt gives a memory, by weights that never saw its repository."""
    weights = {
        repository: fit([other for other in labelled if other.repository != repository], embed)
        for repository in {prompt.repository for prompt in labelled}
    }
    return [
        bool(extract(prompt.message, prompt.before, embed, model, weights[prompt.repository]))
        for prompt in labelled
    ]


def _written(name: str, label: bool) -> list[Example]:
    return [
        Example(replace(candidate, place={WRITTEN: 1}), label)
        for text in written(name)
        for candidate in judge.candidates(Message("", "user", text, 0), [])
    ]


def _examples(prompt: Prompt) -> list[Example]:
    """Prompts are labelled whole. A durable one gives the sentences that hold most of its keys."""
    found = judge.candidates(prompt.message, prompt.before)
    if prompt.durable:
        holds = [[_keys_in(candidate, keys) for candidate in found] for keys in prompt.keys]
        found = [
            each for at, each in enumerate(found) if any(0 < row[at] == max(row) for row in holds)
        ]
    weight = DURABLE_WEIGHT if prompt.durable else 1
    return [Example(each, prompt.durable, weight / math.sqrt(len(found))) for each in found]


def _keys_in(candidate: Candidate, keys: list[str]) -> int:
    return sum(key.lower() in candidate.sentence.text.lower() for key in keys)


def _regression(
    examples: Sequence[Example], embed: Embed | None, names: list[str], scale: float
) -> Classifier:
    """A larger `scale` gives the embedding more say against the named features."""
    present = [dict.fromkeys(each.candidate.cues, 1.0) | each.candidate.place for each in examples]
    rows = np.array([[features.get(name, 0) for name in names] for features in present], float)
    if embed:
        rows = np.hstack([rows, scale * embed([each.candidate.sentence.text for each in examples])])
    centre = rows.mean(axis=0)
    fitted = LogisticRegression(C=0.5, max_iter=1000).fit(
        rows - centre, [each.label for each in examples], [each.weight for each in examples]
    )
    weights = fitted.coef_[0]
    return Classifier(
        bias=round(float(fitted.intercept_[0] - weights @ centre), 3),
        features={
            n: round(w, 3) for n, w in zip(names, weights.tolist(), strict=False) if n != WRITTEN
        },
        embedding=(scale * weights[len(names) :]).round(3).tolist(),
    )


def _with_threshold(
    labelled: Sequence[Prompt], real: list[Example], own: list[Example], embed: Embed | None
) -> Classifier:
    """Fits, then moves the bias to where held-out repositories give the best F1."""
    own = [replace(example, weight=WRITTEN_WEIGHT) for example in own]
    names = [*judge.CUES, *real[0].candidate.place, WRITTEN]
    repositories = sorted({prompt.repository for prompt in labelled})
    scores = np.zeros(len(labelled))
    for fold in (repositories[start::4] for start in range(4)):
        rest = [
            e for prompt in labelled if prompt.repository not in fold for e in _examples(prompt)
        ]
        classifier = _regression(rest + own, embed, names, scale=2)
        for at, prompt in enumerate(labelled):
            if prompt.repository in fold:
                scores[at] = _best_score(prompt, classifier, embed)
    threshold = _threshold(scores, np.array([prompt.durable for prompt in labelled]))
    classifier = _regression(real + own, embed, names, scale=2)
    return replace(classifier, bias=round(classifier.bias - threshold, 3))


def _best_score(prompt: Prompt, classifier: Classifier, embed: Embed | None) -> float:
    scores = [
        math.inf
        if judge.is_plain(each)
        else classifier.score(each, embed([each.sentence.text])[0] if embed else None)
        for each in judge.candidates(prompt.message, prompt.before)
        if judge.is_plain(each) or judge.may_last(each)
    ]
    return max(scores, default=-math.inf)


def _threshold(scores: np.ndarray, durable: np.ndarray) -> float:
    """The middle of the best stretch, since with so few durable prompts a single peak is luck."""
    thresholds = np.arange(-2, 4, 0.1)
    kept = scores > thresholds[:, None]
    f1 = 2 * (kept & durable).sum(axis=1) / (kept.sum(axis=1) + durable.sum())
    return float(thresholds[np.convolve(f1, np.ones(9), "same").argmax()])


def save(weights: Weights) -> None:
    parts = ",\n".join(
        f"{json.dumps(name)}: {json.dumps(part)}" for name, part in asdict(weights).items()
    )
    Path(judge.__file__).with_name("weights.json").write_text(f"{{\n{parts}\n}}\n")


def default_embedder() -> Embed:
    """It remembers, because every fold embeds the same sentences."""
    embedder = Embedder(MODEL, user_cache_path("claude-mem") / "models")
    one = cache(lambda text: embedder([text])[0])
    return lambda texts: np.array([one(text) for text in texts])


if __name__ == "__main__":
    save(fit(list(prompts(Path(sys.argv[1]))), default_embedder()))
