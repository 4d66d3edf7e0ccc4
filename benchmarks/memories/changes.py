"""Pairs of statements, typed in two sessions a week apart."""

import json
from collections import Counter
from pathlib import Path

from benchmarks.harness import Home
from benchmarks.memories.written import EXAMPLES, SETS, rows

Pair = tuple[str, str, str]  # relation, first, second

OWN_SETS = ("varied", "typed", "wordy", "unseen")


def given(data: Path) -> list[Pair]:
    lines = (data / "labels/changes.jsonl").read_text("utf-8").splitlines()
    return [(pair["relation"], pair["first"], pair["second"]) for pair in map(json.loads, lines)]


def own(name: str) -> list[Pair]:
    return [tuple(row) for row in rows(SETS / f"changes_{name}.tsv")]


def crowd() -> list[str]:
    return [text for type, _, _, text in rows(EXAMPLES / "plain.tsv") if type != "none"]


def measure(home: Home, pairs: list[Pair], crowd: list[str]) -> Counter:
    """Each pair is a project of its own, in which `crowd` was said before."""
    typed = []
    for number, (_, first, second) in enumerate(pairs):
        project = home.project(f"pair-{number}")
        if crowd:
            home.converse(project, *(turn for text in crowd for turn in (text, "OK.")), days_ago=30)
        old, new = (
            home.converse(project, first, days_ago=8),
            home.converse(project, second, days_ago=1),
        )
        typed.append((project, old.ids[0], new.ids[0]))
    home.sync()
    counts = Counter()
    for (relation, _, _), (project, *ids) in zip(pairs, typed, strict=True):
        found = memories(home, project)
        old, new = ([one["status"] for one in found if one["message"] == id] for id in ids)
        counts[relation] += 1
        counts["memories"] += len(found)
        counts[f"{relation} right"] += _is_right(relation, old, new)
        counts["retired"] += relation == "both" and "superseded" in old + new
    return counts


def memories(home: Home, project: Path) -> list[dict]:
    listed = home.ask("list", cwd=project, status="any", limit=0)["memories"]
    return [memory for memory in listed if memory["type"] != "summary"]


def _is_right(relation: str, old: list[str], new: list[str]) -> bool:
    if relation == "replaces":
        return set(old) == {"superseded"} and "active" in new
    if relation == "both":
        return set(old) == set(new) == {"active"}
    return (old + new).count("active") == 1
