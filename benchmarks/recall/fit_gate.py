"""Fit the relevance gate, and report it with each repository left out in turn.

python -m benchmarks.recall.fit_gate DATA
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import Home
from benchmarks.recall import sets
from benchmarks.recall.gate_examples import Seen, look_up, write_trials
from claude_mem.client.config import Config
from claude_mem.daemon.recall import gate
from claude_mem.daemon.recall.block import compose
from claude_mem.daemon.recall.hits import distinct

# How much each kind of trial counts; within one, answers and silences count the same.
SHARES = {
    "own repository": 1,
    "short memories": 1,
    "real prompts": 0.7,
    "real prompts at home": 0.5,
    "all repositories": 0.4,
    "one conversation": 0.4,
    "another repository": 0.2,
}


def fit(seen: list[Seen]) -> gate.Fitted:
    """A prompt is judged by its likeliest hit, and which that is depends on the weights."""
    seen = [one for one in seen if one.hits]
    known = [
        [gate.features(hit, one.query, one.evidence) for hit in one.hits[: gate.JUDGED]]
        for one in seen
    ]
    tables = [np.array([[*row.values()] for row in rows]) for rows in known]
    sizes = Counter((one.trial.kind, one.trial.answerable) for one in seen)
    shares = [
        100 * SHARES[one.trial.kind] / sizes[one.trial.kind, one.trial.answerable] for one in seen
    ]
    weights: NDArray[np.float64] = np.eye(tables[0].shape[1])[0]
    for _ in range(4):
        likeliest = [table[np.argmax(table @ weights)] for table in tables]
        model = LogisticRegression(C=3, max_iter=1000)
        weights = model.fit(likeliest, [one.trial.answerable for one in seen], shares).coef_[0]
    return gate.Fitted(
        model=Config().embedding_model,
        bias=round(float(model.intercept_[0]), 2),
        weights=dict(zip(known[0][0], weights.round(2).tolist(), strict=True)),
    )


def report(seen: list[Seen], questions: list[sets.Question]) -> None:
    config, by_text = Config(), {one.text: one for one in questions}
    results: dict[str, list[bool]] = {}
    for group in sorted({one.trial.group for one in seen}):
        gate.fitted = fit([one for one in seen if one.trial.group != group])
        for trial, query, hits, evidence in (one for one in seen if one.trial.group == group):
            passed = gate.relevant(
                hits,
                query,
                evidence,
                config.embedding_model,
                config.relevance_floor,
                bool(trial.session),
            )
            chosen = [hit.item for hit in distinct(passed, config.max_items)]
            text, _ = compose(chosen, config.max_tokens, query.terms)
            if not trial.answerable:
                results.setdefault(f"{trial.kind}: silent", []).append(not text)
            elif question := by_text.get(trial.prompt):
                results.setdefault(f"{trial.kind}: holds the answer", []).append(
                    question.is_answered_by(text)
                )
            else:
                results.setdefault(f"{trial.kind}: answered", []).append(bool(text))
    for name, outcomes in sorted(results.items()):
        print(f"{name:40} {np.mean(outcomes):.2f} of {len(outcomes)}")


if __name__ == "__main__":
    with Home() as home:
        coding = sets.coding(home, Path(sys.argv[1]))
        everything = list(look_up(home, write_trials(home, coding)))
    report(everything, coding)
    gate.WEIGHTS_FILE.write_text(json.dumps(fit(everything), indent=2) + "\n", encoding="utf-8")
