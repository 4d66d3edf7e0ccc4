"""The one thing kept from the assistant: a failure that it understood and mended."""

from collections.abc import Sequence
from itertools import takewhile

from ..records import Message
from ..text.prose import HEAD, finished, is_chinese, length, own_sentences
from ..text.terms import simplified
from . import cues
from .cues import pattern
from .wording import LONGEST

SHORTEST_CAUSE = 7  # words

_MENTIONS_CAUSE = pattern(r"cause|(problem|issue|bug) was|原因|根因")
_CAUSE = pattern(r"""
    ^(?:the |found (?:the )?)?root cause(?: was| is|:| -) (.+)
    |^the (?:problem|issue|bug|cause) was:? (.+)
    |^(?!it |this |that |they )([^:]+ (?:(?:failed|was failing|were failing|crashed|broke
    |hung) because
    |(?:was|were) caused by) .+)|^(?:找到)?(?:根本原因|根因|原因)[是：:] ?(.+)
""")
_MENDED = pattern(r"""
    (?<!not )(?<!n't )(?<!be )(?<!yet )\b(fixed|resolved|the fix was|now pass(es)?|pass(es)? now
    |works now|now works)\b
    |已修|修好了|修[复復正]了|已解[决決]
""")
_REMEDY = pattern(r"""
    ^((the )?(fix|solution)( is| was|:)|(i )?fixed (it |this )?by)
    |^(修复|修正|解决)(方法|方式)?[:：是]
""")


def lesson(message: Message, before: Sequence[Message]) -> str | None:
    """The cause, from the reply that reports the fix or from those that led up to it."""
    if message.kind != "reply" or not _is_mended(message):
        return None
    replies = (earlier for earlier in reversed(before) if earlier.kind == "reply")
    lead_up = takewhile(lambda earlier: not _is_mended(earlier), replies)
    cause = next(filter(None, map(_cause, [message, *lead_up])), None)
    if not cause:
        return None
    said = (sentence.text for sentence in own_sentences(message.text))
    remedies = (text for text in said if _REMEDY.search(simplified(text)) and length(text) > 3)
    return _with_remedy(finished(cause), next(remedies, ""))


def _is_mended(message: Message) -> bool:
    return bool(_MENDED.search(message.text[:HEAD]))


def _cause(message: Message) -> str | None:
    if not _MENTIONS_CAUSE.search(message.text[:HEAD]):
        return None
    for sentence in own_sentences(message.text):
        found = _CAUSE.match(sentence.text)
        if found and not cues.GUESS.search(simplified(sentence.text)):
            cause = next(group for group in found.groups() if group)
            if SHORTEST_CAUSE <= length(cause) <= LONGEST - 5 and cause[-1] not in ":：?？":
                return sentence.text
    return None


def _with_remedy(cause: str, remedy: str) -> str:
    if not remedy or remedy[-1] in ":：" or length(cause) + length(remedy) > LONGEST:
        return cause
    return f"{cause}{'' if is_chinese(cause) else ' '}{finished(remedy)}"
