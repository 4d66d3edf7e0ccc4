"""A few sentences on a stretch of conversation: its goal, what was done and what is open.

Each is picked from what was said, so a summary holds nothing that the conversation did not.
It has no labels, which would be in the wrong language for somebody.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from .records import Message, Statement
from .text.prose import finished, shortened
from .text.sentences import sentence_spans
from .text.terms import terms
from .work.progress import Progress, Step, progress

VERSION = 2
LONGEST_SUMMARY = 900  # characters
LONGEST_REQUEST, LONGEST_SENTENCE = 130, 190
MOST_STEPS, MOST_POINTS = 2, 4
LEAST_NEW = 0.4  # the share of the outcome's words that no memory holds
IMPORTANCE = 0.4

_CLAUSE = re.compile(r".+?(?:[,;] |[，、]|\Z)", re.DOTALL)


def summarize(
    messages: Sequence[Message], memories: Sequence[Statement], changes: Sequence[float] = ()
) -> Statement | None:
    """None when there was no outcome, or none that the memories do not already tell.

    `changes` are the times at which files were changed.
    """
    work = progress(messages, changes)
    best = sorted(work.steps, key=lambda step: -step.merit)[:MOST_STEPS]
    steps = [step for step in work.steps if step in best]
    remembered = {term for memory in memories for term in terms(memory.text)}
    outcome = {term for step in steps for text in step.report for term in terms(text)}
    if len(outcome - remembered) <= LEAST_NEW * len(outcome):
        return None
    texts = (_told(work, steps, points) for points in range(MOST_POINTS, 0, -1))
    text = next((text for text in texts if len(text) <= LONGEST_SUMMARY), _told(work, best[:1], 1))
    return Statement(text, "summary", IMPORTANCE)


def without_choice(message: Message, choice: str) -> Message:
    """Without the sentences, or else the clauses, that state a choice which was later changed."""
    words = set(terms(choice))

    def states_it(text: str) -> bool:
        return 3 * len(words.intersection(terms(text))) > 2 * len(words)

    kept = []
    for sentence in (message.text[start:end] for start, end in sentence_spans(message.text)):
        if not states_it(sentence):
            kept.append(sentence)
        elif any(map(states_it, clauses := _CLAUSE.findall(sentence))):
            kept += [clause for clause in clauses if not states_it(clause)]
    return replace(message, text="".join(kept))


def _told(work: Progress, steps: Sequence[Step], points: int) -> str:
    """Each request in quotation marks, with an arrow to what came of it."""
    is_asked = work.goal in [work.unanswered, *(step.request for step in work.steps)]
    told = [_sentence(work.goal)] if work.goal and not is_asked else []
    for step in steps:
        told += [_quoted(step.request)] if step.request else []
        told += map(_sentence, step.report[:points])
    final = work.steps[-1] if work.steps[-1] not in steps else None
    told += (
        [_quoted(final.request), *map(_sentence, final.report[: min(points, 2)])] if final else []
    )
    told += [_sentence(text) for text in dict.fromkeys((work.latest, work.open)) if text]
    told += [f"{_quoted(work.unanswered)} ?"] if work.unanswered else []
    return re.sub(r"(?<=[。！？]) ", "", " ".join(told))


def _quoted(request: str) -> str:
    return f"“{_cut(request, LONGEST_REQUEST)}” →"


def _sentence(text: str) -> str:
    return finished(_cut(text, LONGEST_SENTENCE))


def _cut(text: str, characters: int) -> str:
    words = characters // 5
    while len(cut := shortened(text, words)) > characters and words > 1:
        words -= 2
    return cut[:characters]
