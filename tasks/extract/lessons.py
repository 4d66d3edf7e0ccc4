"""The one thing kept from the assistant: a failure that it understood and mended."""

from claude_mem.tasks.extract import cues
from claude_mem.tasks.extract.cues import pattern
from claude_mem.tasks.extract.prose import finished, is_chinese, length, own_sentences
from claude_mem.tasks.extract.wording import LONGEST
from claude_mem.tasks.text.terms import simplified

SHORTEST_CAUSE = 7  # words

_MENTIONS_CAUSE = pattern(r"cause|(problem|issue|bug) was|原因|根因")
_CAUSE = pattern(r"""
    ^(the )?root cause( was| is|:)( that)? (?P<cause>.+)|^the (problem|issue|bug|cause) was( that|:) (?P<was>.+)
    |^(?P<whole>(?!it |this |that |they ).+ (failed|was failing|were failing|crashed|broke|hung) because .+
    |(?!it |this |that ).+ (was|were) caused by .+)|^(根本原因|根因|原因)(是|：|:) ?(?P<chinese>.+)
""")
_MENDED = pattern(r"""
    \b(fixed|resolved|the fix (is|was)|fix:|now pass(es)?|pass(es)? now|works now|now works)|已修|修好|修复了|已解决|修正了
""")
_REMEDY = pattern(
    r"^((the )?(fix|solution)( is| was|:)|(i )?fixed (it |this )?by)|^(修复|修正|解决)(方法|方式)?[:：是]"
)


def lesson(text: str) -> str | None:
    if not _MENTIONS_CAUSE.search(text) or not _MENDED.search(simplified(text)):
        return None
    said = [sentence.text for sentence in own_sentences(text)]
    for sentence in said:
        found = _CAUSE.match(sentence)
        cause = found and (found["cause"] or found["was"] or found["whole"] or found["chinese"])
        if not cause or cause[-1] in ":：?？" or cues.GUESS.search(simplified(sentence)):
            continue
        if SHORTEST_CAUSE <= length(cause) <= LONGEST:
            remedies = (
                line for line in said if _REMEDY.search(simplified(line)) and length(line) > 3
            )
            return _with_remedy(finished(sentence), next(remedies, ""))
    return None


def _with_remedy(cause: str, remedy: str) -> str:
    if not remedy or remedy[-1] in ":：" or length(cause) + length(remedy) > LONGEST:
        return cause
    return f"{cause}{'' if is_chinese(cause) else ' '}{finished(remedy)}"
