"""Cutting text at its natural breaks."""

import re

PASSAGE_LENGTH = 700

Span = tuple[int, int]

# It begins with a set of characters, which the search can skip ahead to.
_SENTENCE_END = re.compile(
    r"[.!?。！？；\n](?:(?<=\n)|(?<=[。！？；])[”」）]?"
    r"""|(?<!\b[ei]\.[ge].)(?<!\bvs.)(?<!^\d.)(?<!\n\d.)["')*`]{0,3}[ \t]+)"""
)
# From the most natural break to the least.
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n(?=#{1,4} )", r"\n\n", r"\n", r"[.!?] |[。！？]", r"[,;:] |[，；、]", r"\s")
]


def sentences(text: str) -> list[str]:
    """The sentences and lines of a text, stripped."""
    return [piece for start, end in sentence_spans(text) if (piece := text[start:end].strip())]


def whole_sentences(line: str) -> list[str]:
    """None ends within a piece of code, or with a quotation that it goes on from."""
    found: list[str] = []
    for start, end in sentence_spans(line):
        last, piece = found[-1].rstrip() if found else "", line[start:end]
        in_code = last.count("`") % 2 and "`" in line[start:]
        if in_code or (last.endswith(("`", '"', ")")) and re.match("[a-z—–→(]", piece)):
            found[-1] += piece
        else:
            found.append(piece)
    return [piece.strip() for piece in found if piece.strip()]


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence or line starts and ends. Together they cover the text."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    return list(zip([0, *ends], [*ends, len(text)], strict=True))


def without_spans(text: str, spans: list[Span]) -> str:
    """What is left when these spans, which are in order, are cut out."""
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    kept = zip([0, *ends], [*starts, len(text)], strict=True)
    return "".join(text[start:end] for start, end in kept).strip()


def passage_spans(text: str) -> list[Span]:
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
