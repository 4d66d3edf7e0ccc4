"""The openings and endings by which a host app's wrapper, which has no tags, can be known."""

import hashlib
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache

from .text.sentences import sentence_spans, sentences
from .text.tokens import count_tokens

MANY_PROMPTS = 4
MOST_SENTENCES = 100
# Anything shorter may be a rule that a person types again and again.
TOKENS_BY_SENTENCES = {1: 50, 2: 30, 3: 20}

# A word with a digit or a slash, such as a time or a path, is what a template fills in.
_FILLED_IN = re.compile(r"(?<![!-~])(?=[!-~]*[\d/])[!-~]+")


@dataclass(frozen=True)
class Edge:
    """The first or the last sentences of a prompt."""

    digest: int
    is_opening: bool
    patterns: tuple[str, ...]


def edges_of(text: str) -> list[Edge]:
    """Each opening and ending that is long enough to be a template."""
    said, found, pattern_of = sentences(text), [], cache(_pattern)
    for is_opening, ordered in ((True, said), (False, said[::-1])):
        patterns: tuple[str, ...] = ()
        digest, tokens = int(is_opening), 0
        for pattern in map(pattern_of, ordered[:MOST_SENTENCES]):
            patterns = (*patterns, pattern)
            tokens += count_tokens(pattern) if tokens < TOKENS_BY_SENTENCES[1] else 0
            digest = digest_of(f"{digest} {pattern}")
            if tokens >= TOKENS_BY_SENTENCES[min(len(patterns), len(TOKENS_BY_SENTENCES))]:
                found.append(Edge(digest, is_opening, patterns))
    return found


def split_off(text: str, template: Collection[Edge]) -> tuple[str, str]:
    """What was typed, and the template's words around it."""
    spans = [(start, end) for start, end in sentence_spans(text) if text[start:end].strip()]
    opening = _patterns(edge for edge in template if edge.is_opening)
    ending = _patterns(edge for edge in template if not edge.is_opening)
    patterns = [_pattern(text[start:end]) for start, end in spans]
    first, last = 0, len(spans) - 1
    while first <= last and patterns[first] in opening:
        first += 1
    while first <= last and patterns[last] in ending:
        last -= 1
    if first > last:
        return "", text
    start, end = spans[first][0], spans[last][1]
    return text[start:end].strip(), f"{text[:start].strip()}\n\n{text[end:].strip()}".strip()


def digest_of(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


def _pattern(sentence: str) -> str:
    return " ".join(_FILLED_IN.sub("_", sentence).split())


def _patterns(edges: Iterable[Edge]) -> set[str]:
    return {pattern for edge in edges for pattern in edge.patterns}
