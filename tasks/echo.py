"""Memory must not feed on itself: an assistant that repeats what we gave it adds nothing."""

from collections.abc import Sequence

from .text.sentences import sentence_spans, without_spans
from .text.terms import terms

# How an assistant brings in something that it was told.
_ATTRIBUTION = frozenset(
    terms(
        "according based earlier previous previously past history memory recall remember noted "
        "notes decided mentioned said discussed conversation session reminder right sure "
        "根据 记忆 之前 记得 历史 提到 决定 说过"
    )
)


def without_echoes(reply: str, given: Sequence[str]) -> str:
    """A reply without the sentences that say no more than one of the given texts."""
    if not given:
        return reply
    known = [set(terms(text)) - _ATTRIBUTION for text in given]
    echoes = [
        (start, end)
        for start, end in sentence_spans(reply)
        if _is_echo(set(terms(reply[start:end])) - _ATTRIBUTION, known)
    ]
    return without_spans(reply, echoes)


def _is_echo(words: set[str], known: list[set[str]]) -> bool:
    for source in known:
        shared = len(words & source)
        says_little_else = shared >= 0.8 * len(words) and shared >= min(4, max(2, len(source)))
        quotes_it_whole = shared == len(source) >= 3 and shared >= 0.6 * len(words)
        if says_little_else or quotes_it_whole:
            return True
    return False
