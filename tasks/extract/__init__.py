"""Finding the statements worth keeping in a message."""

from collections.abc import Sequence

from ..models.classifier import Classifier
from ..records import Embed, MemoryType, Message, Statement
from ..text.terms import simplified
from . import choices, cues, describe, judge, wording
from .lessons import lesson

VERSION = 1
CHOICE_CONFIDENCE = 0.8
LESSON_CONFIDENCE = 0.5
MOST_INFERRED = 3  # from one message, beside its plain statements

Finding = tuple[str, MemoryType, float]  # text, type, confidence


def extract(
    message: Message,
    before: Sequence[Message],
    classifier: Classifier,
    weights: judge.Weights | None = None,
) -> list[Statement]:
    """The memories in a message. `before` holds the turns before it, oldest first."""
    findings: list[Finding]
    embed, model = classifier.embedder, classifier.embedder.name
    if message.role == "assistant":
        text = lesson(message, before)
        findings = [(text, "warning", LESSON_CONFIDENCE)] if text else []
    elif message.kind == "answer":
        findings = [
            (text, "decision", CHOICE_CONFIDENCE) for text in choices.answered(message.text)
        ]
    else:
        findings = _taken_up(message, before)
        findings += _stated(message, before, embed, model, weights or judge.shipped_weights())
    situation = describe.situation(before) if findings else ""
    return [
        Statement(
            text=text,
            type=type,
            importance=round(describe.IMPORTANCE[type] * (0.5 + confidence / 2), 2),
            confidence=round(confidence, 2),
            tags=describe.tags_of(text),
            situation=situation,
            everywhere=message.role == "user" and _holds_everywhere(text),
        )
        for text, type, confidence in _distinct(findings)
    ]


def _taken_up(message: Message, before: Sequence[Message]) -> list[Finding]:
    offer = before[-1].text if before and before[-1].role == "assistant" else ""
    text = choices.chosen(message.text, offer) if len(message.text) < 400 else None
    return [(text, "decision", CHOICE_CONFIDENCE)] if text else []


def _stated(
    message: Message, before: Sequence[Message], embed: Embed, model: str, weights: judge.Weights
) -> list[Finding]:
    kept = judge.worth_keeping(judge.candidates(message, before), embed, model, weights)
    inferred = [pair for pair in kept if not judge.is_plain(pair[0])]
    surplus = sorted(inferred, key=lambda pair: -pair[1])[MOST_INFERRED:]
    findings: list[Finding] = []
    for candidate, confidence in kept:
        if (candidate, confidence) in surplus or choices.is_bare_pick(candidate.sentence.text):
            continue
        texts = wording.statements(candidate.sentence)
        for text in texts:
            found = (len(texts) > 1 and judge.cues_in(text)) or candidate.cues
            type = describe.type_of(found, message.kind == "correction")
            findings.append((text, type, confidence))
    return findings


def _distinct(findings: list[Finding]) -> list[Finding]:
    """A sentence may come alone, and again beside its neighbour as a reason or an antecedent."""
    kept: list[Finding] = []
    for finding in findings:
        if not any(text in finding[0] or finding[0] in text for text, _, _ in kept):
            kept.append(finding)
    return kept


def _holds_everywhere(text: str) -> bool:
    return bool(cues.EVERYWHERE.search(simplified(text)))
