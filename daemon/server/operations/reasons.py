"""The scorer's features in plain words, for the viewer and the command line."""

from collections import defaultdict
from collections.abc import Mapping

from ...store.items import Item, Memory

MAIN = 3  # reasons for an injection
LEAST = 0.005

# What makes an item worth giving, and the features that measure it.
_MERITS = {
    "close in meaning": ("meaning", "cosine", "other language"),
    "shared words": ("words", "share matched", "longest word matched"),
    "exact text": ("exact",),
    "words in nearby turns": ("words nearby",),
    "words of the last turns": ("words of the last turns", "last turns"),
    "answers a similar question": ("question",),
    "the turn before it matches": ("earlier turn",),
    "its conversation matches": ("conversation",),
    "names code": ("particulars",),
    "gives a reason": ("reason",),
    "the type asked for": ("type", "summary asked for"),
    "a rule for this task": ("rule for this", "rule"),
    "a cure for this error": ("cure",),
    "work to continue": ("handoff", "continues"),
    "recent conversation": ("last conversation", "conversations ago"),
    "ends its conversation": ("last turn",),
    "same branch": ("same branch", "this branch", "branch named"),
    "same files": ("same files",),
    "in the period named": ("period",),
    "the latest": ("latest",),
    "said again": ("times said",),
    "replaces a hit": ("replaces a hit",),
}
# These move a score too, but do not answer "why this one?".
_OTHERS = {
    "length": ("length", "brevity"),
    "far into a message": ("depth",),
    "is a question": ("asks",),
    "said in mid-work": ("interim",),
    "said by you": ("said by the user",),
    "is a plan": ("plan",),
    "is a commit": ("commit",),
    "is a memory": ("memory",),
    "is a suggestion": ("suggestion",),
    "is a summary": ("summary",),
    "marked not useful": ("dismissed",),
    "no longer current": ("not current",),
    "rank among the hits": ("score", "behind the best"),
    "the best hits together": ("highest", "mean", "best score"),
}
WORDS = {name: words for words, names in (_MERITS | _OTHERS).items() for name in names}


def in_words(parts: Mapping[str, float]) -> dict[str, float]:
    """Largest first. Those with the same words are added up, and one with none keeps its name."""
    sums: dict[str, float] = defaultdict(float)
    for name, amount in parts.items():
        # What follows a comma says at which moments the feature counts.
        feature = name.removeprefix("own: ").partition(": ")[0].partition(", ")[0]
        sums[WORDS.get(feature, feature)] += amount
    ranked = sorted(sums.items(), key=lambda part: -part[1])
    return {words: round(amount, 2) for words, amount in ranked if abs(amount) >= LEAST}


def why_recalled(parts: Mapping[str, float]) -> list[str]:
    raising = [words for words, amount in in_words(parts).items() if amount > 0]
    return ([words for words in raising if words in _MERITS] or raising)[:MAIN]


def why_unscored(item: Item, occasion: str) -> list[str]:
    """A cure, and each line of the brief, is given for what it is."""
    if occasion == "prompt":  # release 1.0 kept no reasons
        return []
    if occasion == "failure":
        return ["It cured this error before"]
    if isinstance(item, Memory) and item.pinned:
        return ["You pinned it"]
    if not isinstance(item, Memory) or item.type == "summary":
        return ["Where the last work stopped"]
    if item.origin == "work":
        return ["Its failure keeps coming back"]
    return [
        "A standing rule" if item.type == "preference" else "One of the project's main memories"
    ]
