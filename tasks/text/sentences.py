"""Cutting text at its natural breaks."""

import re

PASSAGE_LENGTH = 700

_SENTENCE_END = re.compile(
    r"""(?<!\b[ei]\.[ge])(?<!\bvs)(?<!^\d)(?<!\n\d)[.!?]["')*`]{0,3}[ \t]+|[。！？；][”」）]?|\n"""
)
# From the most natural break to the least.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n(?=#{1,4} )", r"\n\n", r"\n", r"[.!?] |[。！？]", r"[,;:] |[，；、]", r"\s")
]


def sentences(text: str) -> list[str]:
    """The sentences and lines of a text, stripped."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if piece.strip()]


def passage_spans(text: str) -> list[tuple[int, int]]:
    """Where each passage of a message starts and ends."""
    spans, start = [], 0
    while len(text) - start > PASSAGE_LENGTH:
        end = _last_break(text, start + PASSAGE_LENGTH * 2 // 5, start + PASSAGE_LENGTH)
        spans.append((start, end))
        start = end
    spans.append((start, len(text)))
    return [(start, end) for start, end in spans if text[start:end].strip()]


def _last_break(text: str, earliest: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text, earliest, latest)]:
            return ends[-1]
    return latest
