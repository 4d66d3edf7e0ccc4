"""Fit the scorer, and report it with each project left out in turn.

    python -m benchmarks.scorer DATA FOLDER record [NAME ...]   # minutes; FOLDER keeps the cases
    python -m benchmarks.scorer DATA FOLDER ungraded            # for a model to grade
    python -m benchmarks.scorer DATA FOLDER fit                 # writes the weights
    python -m benchmarks.scorer DATA FOLDER report

The histories that are set aside are never recorded.
"""

import json
import pickle
import sys
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.harness import CACHE
from benchmarks.replay import measures
from benchmarks.replay.history import History, is_set_aside, names
from benchmarks.scorer import fit, record, rescore, usefulness
from benchmarks.scorer.cases import Case
from benchmarks.scorer.hindsight import rediscovered
from claude_mem.daemon.recall.scorer import TREES_FILE, WEIGHTS_FILE, Scorer
from claude_mem.tasks.models.serving import Embedder

QUESTIONS = "questions"
FLOORS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4)
# What a case counts for, by its kind; any other counts for 1.
IN_RANKING = {
    "coding": 4,
    "short memories": 0.2,
    "rules": 0.3,
    "continue": 0.3,
    "hindsight": 0.3,
    "answers": 0,  # they teach when a search has found something, not the order
}
IN_TREES = {
    "coding": 6,
    "another repository": 1.5,
    "nothing": 2,
    "small talk": 3,
    "looking back": 2,
}
WITHOUT_COSINES = IN_TREES | {"another repository": 3}  # a stray word then misleads more
NEAR_ANSWER = 0.2
RANKING_PULL = {"prompt": 8.0, "search": 1000.0}


def save_cases(data: Path, folder: Path, wanted: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in wanted or [QUESTIONS, *(one for one in names(data) if not is_set_aside(one))]:
        assert not is_set_aside(name)
        vectors = folder / f"{name}.vectors"
        if name == QUESTIONS:
            recorded = record.record_questions(data, vectors)
        else:
            recorded = record.record_history(History.load(data, name), vectors)
        (folder / f"{name}.cases").write_bytes(pickle.dumps(recorded))
        print(f"recorded {name}", flush=True)


class Fitting:
    def __init__(self, data: Path, folder: Path) -> None:
        loaded = {file.stem: pickle.loads(file.read_bytes()) for file in folder.glob("*.cases")}
        self.questions = loaded.pop(QUESTIONS)
        self.recordings = dict(sorted(loaded.items()))
        for recording in self.recordings.values():
            usefulness.grade(recording)
        real = [case for one in self.recordings.values() for case in one.prompts if case.items]
        made_up = [case for one in self.recordings.values() for case in one.openings]
        moments = [case.moment for case in real]
        asked = self.questions["prompt"]
        self.cases = {"prompt": real + made_up + asked, "search": self.questions["search"]}
        self.under_way = {"prompt": fit.later_in_a_conversation(asked, moments), "search": []}
        found_again = (
            rediscovered(History.load(data, name), one) for name, one in self.recordings.items()
        )
        self.hindsight = {"prompt": list(chain.from_iterable(found_again)), "search": []}
        self.scorer = cache(self._scorer)

    def _scorer(self, purpose: str, without: str = "", any_embedder: bool = False) -> Scorer:
        def weighed(cases: list[Case], shares: dict[str, float]) -> list[tuple[Case, float]]:
            return [(one, shares.get(one.kind, 1)) for one in cases if _owner(one.group) != without]

        cases = self.cases[purpose]
        # A graded prompt counts once more by the history's own label, which is the stricter one.
        by_label = [replace(case, grades=None) for case in cases if case.grades is not None]
        labelled = cases + by_label + self.hindsight[purpose]
        ranking = fit.fit_ranking(weighed(labelled, IN_RANKING), RANKING_PULL[purpose])
        cases = list(map(_with_near_answers, cases + self.under_way[purpose]))
        if any_embedder:
            asked = [case for case in self.questions[purpose] if case.items]
            cases += map(fit.without_vectors, asked)
        shares = WITHOUT_COSINES if any_embedder else IN_TREES
        return Scorer(ranking, fit.fit_trees(weighed(cases, shares), ranking, any_embedder))

    def report_replays(self) -> None:
        shown = ("Helped", "Helped: rule", "Wanted", "Quiet", "Characters for a prompt")
        print("floor", *shown, sep="\t")
        for floor in FLOORS:
            scores = measures.score(
                rescore.replayed(recording, self.scorer("prompt", _owner(name)), floor)
                for name, recording in self.recordings.items()
            )
            print(floor, *(f"{fmean(scores[one] or [0]):.3f}" for one in shown), sep="\t")
            if floor == rescore.CONFIG.relevance_floor:
                table = measures.table(scores)
        print(table)

    def report_questions(self) -> None:
        def injected(case: Case) -> list:
            scorer = self.scorer("prompt", _owner(case.group))
            return rescore.injection(case, scorer, rescore.CONFIG.relevance_floor)[1]

        made_up = [case for one in self.recordings.values() for case in one.openings]
        cases = self.questions["prompt"] + made_up
        for kind in dict.fromkeys(case.kind for case in cases):
            of_kind = [case for case in cases if case.kind == kind]
            given = [_any_helps(one, injected(one)) for one in of_kind if one.welcome]
            silent = [not injected(one) for one in of_kind if not one.welcome]
            print(f"{kind:20}right item given {_share(given)}   silent {_share(silent)}")
        found = [
            _any_helps(case, [hit.item for hit in rescore.best_hits(case, scorer, 5)])
            for case in self.questions["search"]
            if case.kind == "coding" and case.welcome
            for scorer in [self.scorer("search", _owner(case.group))]
        ]
        print(f"{'coding':20}an answer in the first five of `search --fast` {_share(found)}")


def _with_near_answers(case: Case) -> Case:
    """A coding question's key is a few strings, and a hit without them may answer it too."""
    if case.kind != "coding" or not case.welcome:
        return case
    return replace(case, grades=np.full(len(case.items), NEAR_ANSWER))


def _owner(group: str) -> str:
    """Questions on a repository are left out together with its history, and its siblings'."""
    return group.partition("+")[0].lower()


def _any_helps(case: Case, items: list) -> bool:
    helping = {item.id for item, helps in zip(case.items, case.helps, strict=True) if helps}
    return any(item.id in helping for item in items)


def _share(values: list[bool]) -> str:
    return f"{fmean(values):.2f} of {len(values)}" if values else "-"


def print_ungraded(data: Path, folder: Path, wanted: list[str]) -> None:
    scorer = Scorer.for_purpose("prompt", rescore.CONFIG.embedding_model)
    for name in wanted or (one for one in names(data) if not is_set_aside(one)):
        recording = pickle.loads((folder / f"{name}.cases").read_bytes())
        print(*usefulness.questions(History.load(data, name), recording, scorer), sep="\n\n")


def write_weights(fitting: Fitting) -> None:
    model = rescore.CONFIG.embedding_model
    embedder = Embedder(model, CACHE / "claude-mem/models")
    scorers = {purpose: fitting.scorer(purpose) for purpose in ("search", "prompt")}
    trees = {
        purpose: {
            "default": scorer.trees,
            "any embedder": fitting.scorer(purpose, any_embedder=True).trees,
        }
        for purpose, scorer in scorers.items()
    }
    TREES_FILE.write_text(json.dumps(trees, separators=(",", ":")) + "\n", encoding="utf-8")
    fitted = {purpose: scorer.ranking for purpose, scorer in scorers.items()}
    head = json.dumps({"embedder": model, **fitted}, indent=1).removesuffix("\n}")
    probe = json.dumps(fit.fit_continuation(embedder.query))
    WEIGHTS_FILE.write_text(f'{head},\n "continuation": {probe}\n}}\n', encoding="utf-8")


if __name__ == "__main__":
    data, folder, action, *wanted = sys.argv[1:]
    if action == "record":
        save_cases(Path(data), Path(folder), wanted)
    elif action == "ungraded":
        print_ungraded(Path(data), Path(folder), wanted)
    elif action == "fit":
        write_weights(Fitting(Path(data), Path(folder)))
    else:
        fitting = Fitting(Path(data), Path(folder))
        fitting.report_replays()
        fitting.report_questions()
