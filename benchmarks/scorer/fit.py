"""Fitting the ranking, the odds of helping, and the probe for prompts that continue work."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from benchmarks.scorer.cases import SETTINGS, Case
from benchmarks.scorer.record import examples, written
from claude_mem.daemon.recall.scorer import JUDGED, odds_features
from claude_mem.daemon.recall.trees import Tree

Weights = dict[str, float]

NEVER = -1e4  # the log of a probability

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
    "last turns, if it looks back": 1.0,
    "this branch, if it continues": 1.0,
    "words, if it continues": 2.0,
}
# More of these can only raise the probability, or only lower it.
RAISING = (
    *("cosine", "meaning", "words", "share matched", "longest word matched", "exact", "score"),
    *("rule for this", "same branch", "times said", "last turns, if it looks back"),
    *("handoff, if it continues", "this branch, if it continues"),
)
LOWERING = (
    *("cosine lead of its own turns", "share matched by its own turns", "replies so far"),
    *("names something unheard of", "only repeats the prompt", "behind the best"),
)
DIRECTIONS = dict.fromkeys(RAISING, 1) | dict.fromkeys(LOWERING, -1)
# With another embedder a cosine means something else, and the probe has no vector.
OF_THE_DEFAULT_EMBEDDER = ("cosine", "continues")


def fit_ranking(cases: Iterable[tuple[Case, float]], pull: float) -> Weights:
    """A case's softmax should fall on the candidates that are worth most."""
    useful = [
        (case, weight * np.nanmax(case.worths))
        for case, weight in cases
        if len(set(case.worths[~np.isnan(case.worths)])) > 1
    ]
    tables = [dict(zip(case.table[0], case.table[1].T, strict=True)) for case, _ in useful]
    names = sorted({*PRIOR, *(name for one in tables for name in one)} - {SETTINGS, "cosine"})
    x = np.zeros((len(useful), max(len(case.items) for case, _ in useful), len(names)), np.float32)
    offset, log_worth = np.full(x.shape[:2], NEVER), np.full(x.shape[:2], NEVER)
    for at, ((case, _), table) in enumerate(zip(useful, tables, strict=True)):
        size = len(case.items)
        for column, name in enumerate(names):
            x[at, :size, column] = table.get(name, 0)
        offset[at, :size] = np.where(np.isnan(case.worths), NEVER, case.columns[SETTINGS])
        log_worth[at, :size] = np.log(np.fmax(case.worths, 1e-9))
    weights = np.array([weight for _, weight in useful])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        every = x @ w.astype(np.float32) + offset
        helping = every + log_worth
        totals = [logsumexp(one, axis=1, keepdims=True) for one in (every, helping)]
        gap = (np.exp(every - totals[0]) - np.exp(helping - totals[1])) * weights[:, None]
        return weights @ (totals[0] - totals[1])[:, 0], gap.ravel() @ x.reshape(-1, len(names))

    return _minimized(loss, names, PRIOR, pull)


def fit_trees(
    cases: Sequence[tuple[Case, float]], ranking: Weights, any_embedder: bool = False
) -> list[Tree]:
    """Whether a hit helps. One that is worth a part of that counts as a yes and as a no."""
    rows, labels, weights = [], [], []
    for case, weight in cases:
        places = case.order(ranking)[:JUDGED]
        judged = odds_features(case.best(ranking, JUDGED), case.moment)
        for row, worth in zip(judged, case.worths[places], strict=True):
            for label, share in ((True, worth), (False, 1 - worth)):
                if share > 0:
                    rows.append(row), labels.append(label), weights.append(weight * share)
    barred = OF_THE_DEFAULT_EMBEDDER if any_embedder else ()
    names = sorted({name for row in rows for name in row if not any(one in name for one in barred)})
    model = HistGradientBoostingClassifier(
        learning_rate=0.1,
        max_iter=120,
        max_depth=4,
        l2_regularization=5,
        max_features=0.3,
        max_bins=48,
        monotonic_cst=[DIRECTIONS.get(name.rpartition(": ")[2], 0) for name in names],
        early_stopping=False,
        random_state=0,
    )
    model.fit([[row.get(name, 0) for name in names] for row in rows], labels, weights)

    def nested(nodes: np.ndarray, at: int = 0) -> Tree:
        if (node := nodes[at])["is_leaf"]:
            return [round(float(node["value"]), 3)]
        sides = [node["left"], node["right"]]
        below, above = (nested(nodes, side) for side in sides)
        mean = np.average([below[0], above[0]], weights=nodes["count"][sides])
        feature, threshold = names[node["feature_idx"]], float(node["num_threshold"])
        return [round(float(mean), 3), feature, float(f"{threshold:.4g}"), below, above]

    base = [round(model._baseline_prediction.item(), 3)]
    return [base, *(nested(tree.nodes) for (tree,) in model._predictors)]


def later_in_a_conversation(cases: Iterable[Case], moments: Sequence[dict]) -> list[Case]:
    """The same questions, asked where a real conversation turned to something new."""
    chance, lead = random.Random(0), "cosine lead of its own turns"
    turning = [one for one in moments if not one["first prompt"] and one.get(lead, 0) < 0.1]
    names = ("first prompt", "prompts so far", "replies so far", "files in play", lead)
    return [
        replace(case, moment=case.moment | {name: moment.get(name, 0) for name in names})
        for case in cases
        for moment in [chance.choice(turning)]
        if case.items
    ]


def without_vectors(case: Case) -> Case:
    """As if no embedder had loaded: what only its meaning found is no candidate."""
    found = case.columns["share matched"] > 0
    columns = {name: values[found] for name, values in case.columns.items()}
    columns |= dict.fromkeys(("cosine", "meaning", "other language"), np.zeros(found.sum()))
    return replace(
        case,
        items=list(compress(case.items, found)),
        columns=columns,
        helps=case.helps[found],
    )


def fit_continuation(embed: Callable[[str], np.ndarray]) -> list[float]:
    """A logistic probe on a prompt's vector; its last weight is the bias."""
    going_on, others = written("going on"), written("needing nothing") + written("looking back")
    requests = [
        text for type, _, activity, text in examples() if type == "none" and activity != "-"
    ]
    chance = random.Random(0)
    others += chance.sample(requests, 900)
    subjects = [
        " ".join(one.split()[1:]) for one in requests if one.isascii() and one.count(" ") > 3
    ]
    going_on += [
        one.format(chance.choice(subjects)) for one in written("going on with a subject") * 3
    ]
    model = LogisticRegression(C=300, class_weight={True: 3, False: 1}, max_iter=2000)
    model.fit(list(map(embed, going_on + others)), [True] * len(going_on) + [False] * len(others))
    return [round(float(one), 2) for one in (*model.coef_[0], *model.intercept_)]


def _minimized(loss: Callable, names: list[str], prior: Weights, pull: float) -> Weights:
    centre = np.array([prior.get(name, 0.0) for name in names])

    def penalized(w: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = loss(w)
        return value + np.sum(pull * (w - centre) ** 2) / 2, slope + pull * (w - centre)

    found = minimize(penalized, centre, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    pairs = zip(names, found.tolist(), strict=True)
    return {name: round(weight, 3) for name, weight in pairs if abs(weight) > 0.005}
