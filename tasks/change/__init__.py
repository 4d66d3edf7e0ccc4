"""Whether a statement repeats a memory, changes it, or stands beside it. In doubt, both hold."""

import re
from collections.abc import Sequence

from ..models.classifier import Classifier, Relation
from ..records import Known, Statement, Verdict
from ..text.prose import length
from ..text.sentences import sentences
from ..text.terms import is_unspaced, simplified, terms

LONGEST_CLAIM = 400  # a longer text says several things, and is only compared letter for letter
MOST_COMPARED = 12
MOST_SENTENCES = 3  # of a passage
# The least probability for each.
REPLACES, REPEATS = 0.95, 0.75
SURELY = 0.98  # to replace several memories at once, or one on the word of a suggestion
BY_A_VALUE = 0.7  # to replace a memory that differs in nothing else
PLAIN_PAIR = 14  # words
FULLER_BY = 2  # terms

_FIGURE = re.compile(r"\d+(?:[.:,-]\d+)*")


def reconcile(
    statement: Statement,
    time: float,
    known: Sequence[Known],
    classifier: Classifier,
    from_user: bool = True,
) -> Verdict:
    """How a statement made at `time` stands to memories from before and after it, nearest first."""
    new = Known(-1, statement.text, statement.type, time, from_user=from_user)
    same = [memory for memory in known if _normalized(memory.text) == _normalized(new.text)]
    others = [one for one in known if one not in same and _is_claim(one) and _is_claim(new)]
    ended: dict[Known, float] = {}
    fuller_than, successors = [], []
    for memory in others[:MOST_COMPARED]:
        if _are_of_one_series(memory.text, new.text):
            continue
        earlier, later = (memory, new) if memory.time <= time else (new, memory)
        relation = classifier.compare(earlier.text, later.text)
        may_replace = later.from_user or not earlier.from_user
        if relation.repeats >= REPEATS and _may_be_one(memory.text, new.text):
            # Merging keeps the old text, which would lose a reason given only now.
            if later is new and may_replace and memory.active and _adds_to(statement, memory):
                fuller_than.append(memory)
            else:
                same.append(memory)
        elif (
            may_replace and (chance := _replaces(earlier, later, relation, classifier)) >= REPLACES
        ):
            if later is memory:
                successors.append(memory)
            elif memory.active:
                ended[memory] = chance

    least = SURELY if len(ended) > 1 or statement.suggested else REPLACES
    replaced = [memory for memory, chance in ended.items() if chance >= least] + fuller_than
    successor = min(successors, key=lambda memory: memory.time, default=None)
    # Going back to a superseded choice is news, unless it was said before the change.
    repeated = [memory for memory in same if memory.active] or [
        memory for memory in same if successor or memory.time >= time
    ]
    return Verdict(
        repeats=repeated[0].id if repeated else None,
        replaces=tuple(memory.id for memory in replaced),
        replaced_by=successor.id if successor and not repeated else None,
    )


def states_choice(text: str, old: str, new: str, classifier: Classifier) -> bool:
    """Whether a passage states the choice `old`, which `new` has replaced."""
    if _normalized(old) in _normalized(text):
        return True
    was, now = set(terms(old)), set(terms(new))
    naming = [
        sentence
        for sentence in sentences(text)
        if (said := set(terms(sentence))) & (was - now) and not said & (now - was)
    ]
    return any(
        classifier.compare(old, sentence).repeats >= REPEATS
        or classifier.compare(sentence, new).replaces >= REPLACES
        for sentence in naming[:MOST_SENTENCES]
    )


def _replaces(earlier: Known, later: Known, whole: Relation, classifier: Classifier) -> float:
    """A pitfall is no change. Reasons can hide one, so the first sentences are compared too."""
    if later.type == "warning" and earlier.type != "warning":
        return 0.0
    if whole.replaces >= BY_A_VALUE and _differ_by_a_value(earlier.text, later.text):
        return max(whole.replaces, REPLACES)
    old, new = (list(sentences(one.text)) for one in (earlier, later))
    chance = _tempered(whole.replaces, earlier.text, later.text)
    if not (old and new) or len(old) == len(new) == 1:
        return chance
    return max(chance, _tempered(classifier.compare(old[0], new[0]).replaces, old[0], new[0]))


def _tempered(chance: float, *texts: str) -> float:
    """The more words a pair has, the more often the model is sure and wrong."""
    doubt = max(1, sum(map(length, texts)) / PLAIN_PAIR) ** 3
    return chance / (chance + doubt * (1 - chance))


def _normalized(text: str) -> str:
    return " ".join(simplified(text).lower().split()).rstrip(".。!！")


def _is_claim(memory: Known) -> bool:
    return len(memory.text) <= LONGEST_CLAIM


def _may_be_one(one: str, other: str) -> bool:
    """A merge loses the later wording, so it takes a shared word, where the scripts allow one."""
    first, second = (set(_FIGURE.findall(text)) for text in (one, other))
    if first - second and second - first:
        return False
    return is_unspaced(one) != is_unspaced(other) or not set(terms(one)).isdisjoint(terms(other))


def _differ_by_a_value(one: str, other: str) -> bool:
    """In one term, and not at the start, where it would name another subject."""
    first, second = terms(one), terms(other)
    if len(first) != len(second) or first[:2] != second[:2]:
        return False
    return sum(a != b for a, b in zip(first, second, strict=True)) == 1


def _are_of_one_series(one: str, other: str) -> bool:
    """The same words with several other figures: one of those says which thing is meant."""
    if _FIGURE.sub("0", one) != _FIGURE.sub("0", other):
        return False
    figures = zip(_FIGURE.findall(one), _FIGURE.findall(other), strict=True)
    return sum(first != second for first, second in figures) > 1


def _adds_to(statement: Statement, memory: Known) -> bool:
    new, old = set(terms(statement.text)), set(terms(memory.text))
    return not statement.suggested and old <= new and len(new - old) >= FULLER_BY
