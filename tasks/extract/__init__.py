"""Finding the statements worth keeping in a message."""

from collections.abc import Sequence
from dataclasses import replace

from ..models.classifier import Classifier
from ..records import Message, Statement
from . import choices, describe, judge
from .draft import Draft
from .lessons import lesson
from .wording import worded

VERSION = 2

MOST_SUGGESTED = 2  # from one message


def extract(message: Message, before: Sequence[Message], classifier: Classifier) -> list[Statement]:
    """The memories in a message. `before` holds the turns before it, oldest first."""
    if message.role == "assistant":
        drafts = lesson(message, before)
    elif message.kind == "answer":
        drafts = _weighed(choices.answered(message), classifier)
    else:
        drafts = _weighed(choices.taken_up(message, before), classifier)
        drafts += worded(message.id, judge.judged(message.text, classifier), classifier)
    drafts = _likeliest(list({draft.text: draft for draft in drafts}.values()))
    situation = describe.situation(before, classifier) if drafts else ""
    return [describe.statement(draft, message.role, situation, classifier) for draft in drafts]


def _weighed(drafts: list[Draft], classifier: Classifier) -> list[Draft]:
    return [replace(one, confidence=judge.of_choice(one.text, classifier)) for one in drafts]


def _likeliest(drafts: list[Draft]) -> list[Draft]:
    doubtful = [draft for draft in drafts if judge.SUGGESTED <= draft.confidence < judge.KEPT]
    suggested = sorted(doubtful, key=lambda draft: -draft.confidence)[:MOST_SUGGESTED]
    return [draft for draft in drafts if draft.confidence >= judge.KEPT or draft in suggested]
