"""What the classifier can learn from: written sentences and pairs, and real prompts."""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from benchmarks.memories.labelled import Prompt
from benchmarks.memories.written import EXAMPLES, rows
from claude_mem.tasks.extract.judge import read_places
from claude_mem.tasks.models.classifier import TYPES
from claude_mem.tasks.text.prose import own_sentences
from claude_mem.tasks.text.terms import terms

# The probability that a sentence lasts, for each grade from 0 to 9.
BY_GRADE = (0, 0.04, 0.1, 0.2, 0.38, 0.52, 0.7, 0.85, 0.95, 1)
OVERRULED = 0.6  # what is left of a grade where the prompt's own label says that nothing lasts


@dataclass(frozen=True)
class Example:
    """What is None is not known, and not taught."""

    text: str
    later: str | None = None
    lasts: float | None = None
    alone: bool | None = None
    type: str | None = None
    everywhere: bool | None = None
    activities: tuple[str, ...] | None = None
    relation: str | None = None  # or "keeps", where it either repeats or both hold


class Group(NamedTuple):
    """Six statements on one point, from which many pairs can be drawn."""

    old: str
    old_again: str
    change: str  # worded as news
    new: str  # the same, stated flatly
    on_the_subject: str  # these two hold beside all the others
    in_the_same_form: str


def is_left_out(example: Example) -> bool:
    """One written example in twenty is never taught, and serves to calibrate."""
    return zlib.crc32(f"{example.text}{example.later}".encode()) % 20 == 0


def written_sentences() -> Iterator[Example]:
    for file in sorted(set(EXAMPLES.glob("*.tsv")) - set(EXAMPLES.glob("pairs*"))):
        yield from (sentence(*row) for row in rows(file))


def written_pairs() -> Iterator[Example]:
    for file in sorted(EXAMPLES.glob("pairs*.tsv")):
        yield from (Example(old, new, relation=relation) for relation, old, new in rows(file))


def written_groups() -> list[Group]:
    return [Group(*row) for file in sorted(EXAMPLES.glob("groups/*.tsv")) for row in rows(file)]


def analogues(projects: set[str]) -> Iterator[Example]:
    """Each file is named after the project whose manner it imitates, and is left out with it."""
    for file in sorted(EXAMPLES.glob("analogues/*.tsv")):
        if any(project.endswith(file.stem) for project in projects):
            yield from (_graded(text, *grade) for *grade, text in rows(file))


def real_sentences(prompt: Prompt) -> Iterator[Example]:
    """Two opinions count: each sentence's grade, and the label of the whole prompt."""
    said = own_sentences(prompt.message.text)
    texts = [said[at].text for at in read_places(said)]
    labels = {}
    for label in prompt.lasting:
        likeness, text = max(((_likeness(text, label), text) for text in texts), default=(0, ""))
        labels |= {text: label} if likeness >= 2 else {}
    for text in texts:
        one = _graded(text, *_grades().get(digest(text), ("0", "?", "?")))
        if label := labels.get(text):
            type = label["type"] if label["type"] in TYPES else None
            everywhere = label.get("global", False)
            yield Example(text, None, (one.lasts + 1) / 2, one.alone, type, everywhere)
        else:
            share = 1 if prompt.lasting or prompt.unsure else OVERRULED
            yield Example(text, None, one.lasts * share, one.alone, one.type)


def sentence(type: str, reach: str, activities: str, text: str) -> Example:
    """A row of the examples, in which `?` is not known."""
    return Example(
        text,
        lasts=type != "none",
        type=type if type in TYPES else None,
        everywhere=reach == "global" if reach in ("global", "project") else None,
        activities=None if activities == "?" else tuple({*activities.split(",")} - {"-"}),
    )


def digest(text: str) -> str:
    return hashlib.sha256(text.lower().encode()).hexdigest()[:8]


def _graded(text: str, grade: str, alone: str, type: str) -> Example:
    lasts = BY_GRADE[int(grade)]
    return Example(
        text,
        lasts=lasts,
        alone={"y": True, "n": False}.get(alone),
        type=type if type in TYPES and lasts > 0.5 else None,
    )


@cache
def _grades() -> dict[str, list[str]]:
    return {name: grade for name, *grade in rows(EXAMPLES / "grades.txt", " ")}


def _likeness(text: str, label: dict) -> float:
    keys = sum(key.lower() in text.lower() for key in label["keys"])
    return keys + len(set(terms(text)) & set(terms(label["text"])))
