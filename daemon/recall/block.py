"""The block of text that a conversation is given."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from ...tasks.records import FRAME_TAG
from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ...tasks.text.tokens import count_tokens, shorten
from ..store.items import Item, Memory

OPENING = (
    f"<{FRAME_TAG}>\nHistory from earlier conversations. It may be out of date, and the present "
    "conversation wins."
)
CLOSING = f"</{FRAME_TAG}>"
FRAME_TOKENS = count_tokens(f"{OPENING}\n{CLOSING}") + 1
LEAST_TOKENS = 25  # less of a text is not worth its label
SURE_OF_ROOM = 3  # long texts; a few that are whole tell more than many that are cut
_TAG_START = re.compile(r"(?:<|&lt;)(?=\s*/?\s*[A-Za-z])(?=\s*/|[^<>]{0,40}?[-_])", re.IGNORECASE)
_BOLD = re.compile(r"(?<!\S)\*\*([^\s*/][^*\n]{0,200})(?<![\s/])\*\*")
_LAYOUT = re.compile(r"^#{2,6} |^(?=.{0,20}---)[|: -]+$", re.MULTILINE)  # heading marks and rules
_SPEAKERS = {
    "person": "the user said",
    "assistant": "the assistant said",
    "script": "a script said",
    "other": "pasted or imported",
    None: "said",
}


def compose(
    found: Sequence[Item], budget: int, words: Mapping[str, float] | None = None
) -> tuple[str, list[Item]]:
    """The block and the items that fit, each cut to the sentences that bear on the words."""
    room = budget - FRAME_TOKENS
    labels = [_label(item) for item in found]
    texts = list(map(_text, found))
    needs = [count_tokens(f"{a} {b}\n") + 1 for a, b in zip(labels, texts, strict=True)]
    lines, shown = [], []
    for at, (item, label) in enumerate(zip(found, labels, strict=True)):
        # The best come first and get the most, but leave the others a share.
        waiting = [
            need
            for place, need in enumerate(needs)
            if place > at and (place < SURE_OF_ROOM or need <= 3 * LEAST_TOKENS)
        ]
        later = sum(min(need, room // (len(waiting) + 2)) for need in waiting)
        allowed = min(room, max(room - later, count_tokens(label) + LEAST_TOKENS + 2))
        tokens = allowed - count_tokens(label) - 2
        if needs[at] <= allowed or tokens >= LEAST_TOKENS:
            text = texts[at] if needs[at] <= allowed else _cut(item, words or {}, tokens)
            lines.append(f"{label} {text}")
            shown.append(replace(item, text=text))
            room -= count_tokens(lines[-1]) + 1
    return _framed(lines), shown


def compose_brief(found: Sequence[Item]) -> str:
    return _framed(list(map(brief_line, found)))


def brief_line(item: Item) -> str:
    """With a short label, as the brief has many."""
    kind = f"{_date(item)}, where work stopped " if item.type in ("handoff", "summary") else ""
    return f"- [{kind}#{item.id}]{_key(item)} {_text(item)}"


def joined(*blocks: str) -> str:
    return _framed([line for block in blocks for line in block.split("\n")[2:-1]])


def _framed(lines: list[str]) -> str:
    return "\n".join([OPENING, *lines, CLOSING]) if lines else ""


def _label(item: Item) -> str:
    kind = _SPEAKERS[item.author] if item.type == "passage" else item.type
    if item.status != "active":
        kind += f", {item.status}"
    if isinstance(item, Memory) and item.suggested:
        kind += ", unconfirmed"
    if isinstance(item, Memory) and item.missing_file:
        kind += ", names a file that has gone"
    return f"- [{_date(item)}, {kind}, {item.scope.partition(':')[0]} #{item.id}]{_key(item)}"


def _date(item: Item) -> date:
    return date.fromtimestamp(item.time)


def _key(item: Item) -> str:
    return f" {_plain(item.key)}:" if isinstance(item, Memory) and item.key else ""


def _text(item: Item) -> str:
    """A handoff keeps its lines, indented so that none can pass for an item."""
    lines = item.text.splitlines() if item.type == "handoff" else [item.text]
    return "\n  ".join(map(_plain, lines))


def _plain(text: str) -> str:
    """One line, in which nothing can close our frame or open one of a client's."""
    return _TAG_START.sub("‹", " ".join(_BOLD.sub(r"\1", _LAYOUT.sub("", text)).split()))


def _cut(item: Item, words: Mapping[str, float], tokens: int) -> str:
    if item.type == "handoff":  # the most useful comes first
        return shorten(_text(item), tokens)
    pieces = list(filter(None, map(_plain, sentences(item.text))))
    own = [sum(words.get(term, 0) for term in set(terms(piece))) for piece in pieces]
    # An answer often follows the sentence that names its subject.
    worth = [
        score + 0.3 * before + _content(piece, at / len(pieces))
        for at, (piece, score, before) in enumerate(zip(pieces, own, [0, *own], strict=False))
    ]
    chosen: dict[int, str] = {}
    for at in sorted(range(len(pieces)), key=lambda at: -worth[at]):
        if (cost := count_tokens(pieces[at]) + 2) <= tokens:
            chosen[at], tokens = pieces[at], tokens - cost
        elif tokens >= LEAST_TOKENS - 5:
            chosen[at] = shorten(pieces[at], tokens - 2)
            break
    gaps = {at: "… " if at and at - 1 not in chosen else "" for at in chosen}
    return _plain(" ".join(gaps[at] + chosen[at] for at in sorted(chosen)))


def _content(sentence: str, position: float) -> float:
    """It tends to stand early in a passage, in long sentences, and beside identifiers."""
    return 0.4 * min(sentence.count("`"), 6) + math.log1p(len(sentence)) - 3 * position
