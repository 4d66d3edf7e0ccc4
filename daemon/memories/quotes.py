"""The exact words that a memory came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...tasks.text.folding import fold
from ...tasks.text.sentences import sentence_spans, sentences
from ...tasks.text.terms import UNSPACED, terms
from ..store import memories, messages
from ..store.database import Connection
from ..store.items import Memory
from .saving import uid_for

LEAD_UP = 6  # messages before its source, in which the assistant may have named a cause
LONGEST_WORDING = 400

_WORD = re.compile(rf"[{UNSPACED}]|[^\s*{UNSPACED}]+")
_CLAUSE_END = re.compile(r"[.,;:!?](?!\S)|[。，；：！？]|$| (?:and|but|so) ", re.MULTILINE)


class Quote(NamedTuple):
    message: int
    text: str


def quotes_of(db: Connection, memory: Memory) -> list[Quote]:
    """Format 1 recorded none, so in the sources of its memories they are looked for."""
    found = [Quote(*quote) for quote in memories.quotes(db, memory.id)]
    if memory.type == "summary":
        return found
    unquoted = set(memories.sources_of(db, memory.id)) - {quote.message for quote in found}
    for source in filter(None, (messages.get(db, id) for id in sorted(unquoted))):
        if memory.origin == "work":  # a cure holds the assistant's remark word for word
            found += [one for one in _sentences(source) if fold(one.text) in fold(memory.text)]
        elif memories.is_edited(db, memory.id):
            found += _first_worded(db, memory, source) or _alike(db, memory, source, 0.6)
        else:
            found += _alike(db, memory, source, 0.3)
        if source.message.role == "user" and len(sentences(source.message.text)) == 1:
            found.append(Quote(source.id, source.message.text))
    return list(dict.fromkeys(found))


def _first_worded(db: Connection, memory: Memory, source: messages.Stored) -> list[Quote]:
    """An edit leaves alone the memory's uid and the checksum of its first wording."""
    text, wording = source.message.text, memories.wording(db, memory.id)
    for start, end in _clauses(text):
        said = text[start:end].replace("**", "")
        worded = (said[:1].upper() + said[1:] + stop for stop in (".", "。", ""))
        if memories.wording_of(said) == wording or any(
            uid_for(memory.session or "", source.message.id, one) == memory.uid for one in worded
        ):
            around = (span for span in sentence_spans(text) if span[0] < end and start < span[1])
            return [Quote(source.id, text[first:last].strip()) for first, last in around]
    return []


def _clauses(text: str) -> Iterator[tuple[int, int]]:
    for start in (word.start() for word in _WORD.finditer(text)):
        for end in _CLAUSE_END.finditer(text, start + 1, start + LONGEST_WORDING):
            yield start, end.start()


def _alike(db: Connection, memory: Memory, source: messages.Stored, least: float) -> list[Quote]:
    """For each of the memory's sentences, the one said that has most of its words."""
    lead_up = messages.preceding(db, source, LEAD_UP if source.message.role == "assistant" else 1)
    own = _sentences(source)
    earlier = [one for said in lead_up if said.message.role != "user" for one in _sentences(said)]
    found = []
    for words in (set(terms(piece)) for piece in sentences(memory.text)):
        best, share = _likest(words, own)
        other, other_share = _likest(words, earlier[::-1])
        if share < 0.5 <= other_share and other_share >= least:
            found.append(other)
        elif share >= least:
            found.append(best)
    return found


def _sentences(said: messages.Stored) -> list[Quote]:
    return [Quote(said.id, piece) for piece in sentences(said.message.text)]


def _likest(words: set[str], said: list[Quote]) -> tuple[Quote, float]:
    """With the share of the words that it has. Of two that have as many, the shorter."""
    shares = [
        (quote, len(words.intersection(terms(quote.text))) / max(1, len(words))) for quote in said
    ]
    return max(shares, key=lambda one: (one[1], -len(one[0].text)), default=(Quote(0, ""), 0))
