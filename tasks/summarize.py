"""A few sentences on a stretch of conversation: its goal, what was done and what is open.

Each is picked from what was said, so a summary holds nothing that the conversation did not.
It has no labels, which would be in the wrong language for somebody.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from .records import Message, Statement
from .text.prose import finished, shortened
from .text.sentences import sentence_spans, whole_sentences
from .text.terms import terms
from .work import commits
from .work.outline import asks, substance
from .work.progress import Progress, progress

VERSION = 2
LONGEST_SUMMARY = 1100  # characters
LONGEST_REQUEST, LONGEST_SENTENCE = 150, 240
MOST_COMMITS = 3
# Steps, and points for each, from the fullest telling to the barest.
SIZES = ((4, 5), (4, 4), (4, 3), (4, 2), (3, 2), (2, 2), (3, 1), (2, 1), (1, 1))
LEAST_NEW = 0.4  # the share of its words that makes a text worth telling
SLIGHT = 6  # the substance of an opening such as "The build and the tests pass"
UNASKED = 15  # the least substance of an outcome, where nothing says what it is of
IMPORTANCE = 0.4

_CLAUSE = re.compile(r".+?(?:[,;] |[，、]|\Z)", re.DOTALL)


def summarize(
    messages: Sequence[Message], memories: Sequence[Statement], changes: Sequence[float] = ()
) -> Statement | None:
    """None when there was no outcome, or none that the memories do not already tell.

    `changes` are the times at which files were changed.
    """
    work = progress(messages, changes)
    outcome = " ".join(text for step in work.steps for text in step.report)
    if not _is_new(outcome, [memory.text for memory in memories]):
        return None
    is_named = _subject(work) or any(step.request for step in work.steps)
    if not is_named and substance(outcome) < UNASKED:
        return None
    made = [one for said in messages if said.kind == "commit" and (one := commits.read(said.text))]
    subjects = list(dict.fromkeys(one.subject for one in made))[-MOST_COMMITS:]
    for steps, points in SIZES:
        if len(text := _told(work, subjects, steps, points)) <= LONGEST_SUMMARY:
            break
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


def _told(work: Progress, subjects: Sequence[str], most: int, points: int) -> str:
    """Each request in quotation marks, with an arrow to what came of it."""
    *earlier, final = work.steps
    best = sorted(earlier, key=lambda step: -step.merit)[: most - 1]
    told = [_sentence(subject)] if (subject := _subject(work)) else []

    def add(texts: Iterable[str]) -> None:
        for text in texts:
            if _is_new(text, told):
                told.append(_sentence(text))

    request = ""
    for step in [*(step for step in earlier if step in best), final]:
        told += [_quoted(step.request)] if step.request not in ("", request) else []
        request = step.request
        told += map(_sentence, step.report[:1])
        add(step.report[1 : points + (substance(step.report[0]) <= SLIGHT)])
    add([*subjects[-most:], work.latest])
    # A question is open though it uses the report's words.
    left = whole_sentences(work.open)
    told += [_sentence(text) for text in left if asks(text) or _is_new(text, told)]
    told += [f"{_quoted(work.unanswered)} ?"] if work.unanswered else []
    return re.sub(r"(?<=[。！？]) ", "", " ".join(told))


def _subject(work: Progress) -> str:
    """The goal, unless it is quoted as a request anyway, or is no more than "go on"."""
    is_asked = work.goal in [work.unanswered, *(step.request for step in work.steps)]
    return "" if is_asked or substance(work.goal) < 2 else work.goal


def _is_new(text: str, known: Iterable[str]) -> bool:
    words = set(terms(text))
    return len(words.difference(*map(terms, known))) > LEAST_NEW * len(words)


def _quoted(request: str) -> str:
    return f"“{_cut(request, LONGEST_REQUEST)}” →"


def _sentence(text: str) -> str:
    return finished(_cut(text, LONGEST_SENTENCE))


def _cut(text: str, characters: int) -> str:
    words = characters // 5
    while len(cut := shortened(text, words)) > characters and words > 1:
        words -= 2
    return cut[:characters]
