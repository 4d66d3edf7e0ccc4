"""The one thing kept from the assistant: a failure that it understood and mended."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ..records import Message
from ..text.prose import HEAD, Sentence, finished, is_chinese, length, own_sentences
from ..text.terms import simplified
from .draft import LONGEST, Draft
from .judge import SUGGESTED

SHORTEST_CAUSE = 7  # words

# Assistants report these in a few set phrases.
_CAUSE = re.compile(
    r"(?i)(?:(?:the |found (?:the )?)?root cause(?: was| is|:| -) "
    r"|the (?:problem|issue|bug|cause) was:? |(?:找到)?(?:根本原因|根因|原因)[是：:] ?)"
    r"(?!.*(?:likely|probably|可能))(.+[^:：?？])$"
)
_MENDED = re.compile(
    r"(?i)(?<!not )(?<!n't )(?<!be )(?<!yet )"
    r"\b(fixed|resolved|the fix was|now pass(es)?|pass(es)? now|works now|now works)\b"
    r"|已修|修好了|修[复復正]了|已解[决決]"
)
_REMEDY = re.compile(
    r"(?i)((the )?(fix|solution)( is| was|:)|(i )?fixed (it |this )?by"
    r"|(修复|修正|解决)(方法|方式)?[:：是]).{12,}[^:：]$"
)


def lesson(message: Message, before: Sequence[Message]) -> list[Draft]:
    """The cause, from the reply that reports the fix or from those that led up to it."""
    if message.kind != "reply" or not _is_mended(message):
        return []
    replies = (earlier for earlier in reversed(before) if earlier.kind == "reply")
    for source in [message, *takewhile(lambda earlier: not _is_mended(earlier), replies)]:
        if cause := next(filter(_is_cause, own_sentences(source.text)), None):
            return [_with_remedy(source.id, cause, message)]
    return []


def _is_mended(message: Message) -> bool:
    return bool(_MENDED.search(message.text[:HEAD]))


def _is_cause(sentence: Sentence) -> bool:
    found = _CAUSE.match(sentence.text)
    return found is not None and SHORTEST_CAUSE <= length(found[1]) <= LONGEST - 5


def _with_remedy(source: str, cause: Sentence, mended: Message) -> Draft:
    text, quotes = finished(cause.text), [(source, cause.quote)]
    for remedy in own_sentences(mended.text):
        if _REMEDY.match(simplified(remedy.text)) and length(text + remedy.text) < LONGEST:
            text += ("" if is_chinese(text) else " ") + finished(remedy.text)
            quotes.append((mended.id, remedy.quote))
            break
    return Draft(text, tuple(quotes), SUGGESTED, "warning")
