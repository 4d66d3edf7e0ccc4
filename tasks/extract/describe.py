"""A memory's type, weight, reach, tags and situation."""

import re
from collections.abc import Sequence

from ..models.classifier import Classifier
from ..records import MemoryType, Message, Role, Statement
from ..text.prose import length, own_sentences, shortened
from ..text.terms import simplified
from .draft import Draft
from .judge import KEPT
from .wording import without_opening

MOST_TAGS = 5
SITUATION_LENGTH = 14  # words
LIKELY = 0.5
EVERYWHERE = 0.8  # a memory that is wrongly global shows in every project

IMPORTANCE: dict[MemoryType, float] = {
    "decision": 0.8,
    "warning": 0.7,
    "preference": 0.7,
    "fact": 0.5,
}
_TOPICS = {
    tag: re.compile(words, re.IGNORECASE | re.ASCII)
    for tag, words in {
        "git": r"\b(git|commits?|branch(es)?|rebase|merges?|prs?|pull requests?)\b|提交|分支|合并",
        "testing": r"\b(tests?|testing|mocks?|coverage|pytest|jest|vitest)\b|测试",
        "database": r"\b(database|db|schema|migrations?|\w*sql\w*|postgres)\b|数据库|资料库",
        "deployment": r"\b(deploy\w*|staging|production|docker|releases?|ci)\b|部署|发版|环境",
        "style": r"\b(indent\w*|naming|names|lint\w*|comments?|docstrings?)\b|缩进|命名|注释",
        "docs": r"\b(docs|documentation|readme|changelog)\b|文档",
        "security": r"\b(auth|authentication|passwords?|secrets?)\b|密码|密钥|权限|认证",
        "api": r"\b(api|endpoints?)\b|接口",
    }.items()
}
_NAME = re.compile(
    r"(?<![\w/.-])(?:[A-Z]?[a-z]+[A-Z]\w*|(?<=[a-z,] )[A-Z][a-z]{2,})(?![\w/'-])", re.ASCII
)


def statement(draft: Draft, role: Role, situation: str, classifier: Classifier) -> Statement:
    reading = classifier.read(draft.text)
    type = draft.type or reading.type
    return Statement(
        text=draft.text,
        type=type,
        importance=round(IMPORTANCE[type] * (0.5 + draft.confidence / 2), 2),
        confidence=round(draft.confidence, 2),
        tags=tags_of(draft.text),
        situation=situation,
        everywhere=role == "user" and reading.everywhere >= EVERYWHERE,
        activities=tuple(
            activity
            for activity, chance in reading.activities.items()
            if role == "user" and chance >= LIKELY
        ),
        quotes=draft.quotes,
        suggested=draft.confidence < KEPT,
    )


def tags_of(text: str) -> tuple[str, ...]:
    topics = [tag for tag, words in _TOPICS.items() if words.search(simplified(text))]
    names = [name.lower() for name in _NAME.findall(text)]
    return tuple(dict.fromkeys(topics + names))[:MOST_TAGS]


def situation(before: Sequence[Message], classifier: Classifier) -> str:
    """The latest request that says what was being worked on."""
    for message in reversed(before):
        if message.role == "user" and message.kind == "prompt":
            for sentence in own_sentences(message.text)[:3]:
                text = without_opening(sentence.text)
                if length(text) >= 4 and _is_request(text, classifier):
                    return shortened(text, SITUATION_LENGTH).rstrip(".。:：")
    return ""


def _is_request(text: str, classifier: Classifier) -> bool:
    reading = classifier.read(text)
    return reading.lasts < LIKELY <= max(reading.activities.values())
