"""Fitting the ranking, the odds of helping, and the probe for prompts that continue work."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from sklearn.linear_model import LogisticRegression

from benchmarks.scorer.cases import SETTINGS, Case
from benchmarks.scorer.record import examples, openings
from claude_mem.daemon.recall.scorer import Scorer, odds_features

Weights = dict[str, float]

# The ranking is pulled towards these, so that a feature which is rare in the labelled sets (a
# date that was asked for, a pasted error) keeps a sensible weight.
PRIOR = {
    "meaning": 0.4,
    "other language": 0.6,
    "words": 2.1,
    "words nearby": 1.4,
    "question": 0.28,
    "earlier turn": 0.12,
    "conversation": 0.48,
    "brevity": -0.72,
    "depth": -0.6,
    "period": 1.0,
    "latest": 0.6,
    "exact": 0.8,
    "reason": 0.5,
    "interim": -0.52,
    "type": 0.6,
    "summary asked for": 2.0,
    "summary": -1.2,
    "not current": -0.8,
    "cure": 6.0,
}
NEWTON_STEPS = 12
ODDS_PRIOR = {"best: cure": 6.0}
# With another embedder a cosine means something else, and the probe has no vector.
OF_THE_DEFAULT_EMBEDDER = ("cosine", "continues")


def fit_ranking(cases: Iterable[tuple[Case, float]], pull: float) -> Weights:
    """Of each case's candidates, those that help should together have most of the softmax."""
    useful = [(case, weight) for case, weight in cases if case.helps.any() and not case.helps.all()]
    tables = [dict(zip(case.table[0], case.table[1].T, strict=True)) for case, _ in useful]
    names = sorted({*PRIOR, *(name for one in tables for name in one)} - {SETTINGS, "cosine"})
    x = np.zeros((len(useful), max(len(case.items) for case, _ in useful), len(names)), np.float32)
    offset, good = np.full(x.shape[:2], -1e4), np.zeros(x.shape[:2], bool)
    for at, ((case, _), table) in enumerate(zip(useful, tables, strict=True)):
        size = len(case.items)
        for column, name in enumerate(names):
            x[at, :size, column] = table.get(name, 0)
        offset[at, :size], good[at, :size] = case.columns[SETTINGS], case.helps
    weights = np.array([weight for _, weight in useful])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        every = x @ w.astype(np.float32) + offset
        helping = np.where(good, every, -1e4)
        totals = [logsumexp(one, axis=1, keepdims=True) for one in (every, helping)]
        gap = (np.exp(every - totals[0]) - np.exp(helping - totals[1])) * weights[:, None]
        return weights @ (totals[0] - totals[1])[:, 0], gap.ravel() @ x.reshape(-1, len(names))

    return _minimized(loss, names, PRIOR, pull)


def fit_odds(
    cases: Sequence[tuple[Case, float]], ranking: Weights, pull: float, any_embedder: bool = False
) -> Weights:
    """Whether the past bears on a moment, from the moment and its best candidate."""
    cases = [(case, weight) for case, weight in cases if case.items]
    best = [case.hit(int(case.scores(ranking).argmax())) for case, _ in cases]
    rows = [
        odds_features(hit.features, case.moment) for hit, (case, _) in zip(best, cases, strict=True)
    ]
    barred = (SETTINGS, *OF_THE_DEFAULT_EMBEDDER) if any_embedder else (SETTINGS,)
    names = {*ODDS_PRIOR, *(name for row in rows for name in row)}
    names = sorted(name for name in names if not any(word in name for word in barred))
    x = np.array([[row.get(name, 0) for name in names] for row in rows])
    offset = np.array([hit.features.get(SETTINGS, 0) for hit in best])
    y, weights = np.array([(case.welcome, weight) for case, weight in cases], float).T

    # A cosine varies by tenths, and the bias is free.
    pulls = pull * np.array([0.001 if "cosine" in name or name == "bias" else 1 for name in names])
    w, centre = np.zeros(len(names)), np.array([ODDS_PRIOR.get(name, 0.0) for name in names])
    for _ in range(NEWTON_STEPS):
        p = expit(x @ w + offset)
        curvature = (x.T * (weights * p * (1 - p))) @ x + np.diag(pulls)
        w -= np.linalg.solve(curvature, (weights * (p - y)) @ x + pulls * (w - centre))
    return _named(names, w)


def later_in_a_conversation(cases: Iterable[Case], moments: Sequence[dict]) -> list[Case]:
    """The same questions, asked at a point that a real conversation had come to."""
    chance = random.Random(0)
    names = ("first prompt", "prompts so far", "replies so far", "files in play")
    return [
        replace(case, moment=case.moment | {name: moment[name] for name in names})
        for case in cases
        for moment in [chance.choice(moments)]
        if case.items
    ]


def fit_continuation(embed: Callable[[str], np.ndarray]) -> list[float]:
    """A logistic probe on a prompt's vector; its last weight is the bias."""
    going_on, others = openings()
    requests = [
        text for type, _, activity, text in examples() if type == "none" and activity != "-"
    ]
    others += random.Random(0).sample(requests, 900)
    model = LogisticRegression(C=300, class_weight={True: 3, False: 1}, max_iter=2000)
    model.fit(list(map(embed, going_on + others)), [True] * len(going_on) + [False] * len(others))
    return [round(float(one), 2) for one in (*model.coef_[0], *model.intercept_)]


def _minimized(loss: Callable, names: list[str], prior: Weights, pull) -> Weights:
    centre = np.array([prior.get(name, 0.0) for name in names])

    def penalized(w: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = loss(w)
        return value + np.sum(pull * (w - centre) ** 2) / 2, slope + pull * (w - centre)

    found = minimize(penalized, centre, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    return _named(names, found)


def _named(names: list[str], weights: np.ndarray) -> Weights:
    pairs = zip(names, weights.tolist(), strict=True)
    return {name: round(weight, 3) for name, weight in pairs if abs(weight) > 0.005}


def as_scorer(ranking: Weights, odds: Weights) -> Scorer:
    return Scorer(ranking, odds | {f"best: {SETTINGS}": 1.0})
