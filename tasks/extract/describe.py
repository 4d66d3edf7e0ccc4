"""A memory's type, weight, tags and situation."""

import re
from collections.abc import Sequence

from ..records import MemoryType, Message
from ..text.prose import length, own_sentences, shortened
from ..text.terms import simplified
from . import cues
from .wording import has_substance, without_opening

MOST_TAGS = 5
SITUATION_LENGTH = 14  # words

IMPORTANCE: dict[MemoryType, float] = {
    "decision": 0.8,
    "warning": 0.7,
    "preference": 0.7,
    "fact": 0.5,
}
# The first type that has one of its cues.
_TYPES: list[tuple[MemoryType, set[str]]] = [
    ("decision", {"decided", "changed"}),
    ("warning", {"trap"}),
    ("preference", {"prefers", "standing order", "forbids", "prescribes"}),
    ("decision", {"we should", "obliges", "wants", "contrast", "opinion", "chore"}),
]
_TOPICS = {
    tag: cues.pattern(words)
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


def type_of(found: frozenset[str], is_correction: bool) -> MemoryType:
    default: MemoryType = "preference" if is_correction else "fact"
    return next((type for type, signs in _TYPES if found & signs), default)


def tags_of(text: str) -> tuple[str, ...]:
    topics = [tag for tag, words in _TOPICS.items() if words.search(simplified(text))]
    names = [name.lower() for name in _NAME.findall(text)]
    return tuple(dict.fromkeys(topics + names))[:MOST_TAGS]


def situation(before: Sequence[Message]) -> str:
    """The latest request that says what was being worked on."""
    for message in reversed(before):
        if message.role == "user" and message.kind == "prompt":
            for sentence in own_sentences(message.text)[:3]:
                text = without_opening(sentence.text)
                is_request = cues.CHORE.search(simplified(text)) or cues.QUESTION.search(
                    simplified(text)
                )
                if is_request and length(text) >= 4 and has_substance(text):
                    return shortened(text, SITUATION_LENGTH).rstrip(".。:：")
    return ""
