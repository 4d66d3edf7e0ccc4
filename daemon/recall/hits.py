"""Hits, and keeping a list of them free of repeats and of what was superseded."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ...tasks.text.terms import terms
from ..store import items
from ..store.database import Connection
from ..store.items import Item, Memory

ALIKE = 0.85
SUCCESSORS_LEAD = 1.0


@dataclass(frozen=True)
class Hit:
    item: Item
    features: dict[str, float] = field(default_factory=dict)
    parts: dict[str, float] = field(default_factory=dict)  # of its score
    odds: dict[str, float] = field(default_factory=dict)  # the parts of its log odds of helping

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    @property
    def probability(self) -> float:
        return 0.5 + math.tanh(sum(self.odds.values()) / 2) / 2

    def plus(self, part: str, amount: float) -> "Hit":
        return replace(self, parts=self.parts | {part: self.parts.get(part, 0) + amount})


def by_score(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, -hit.item.time, -hit.item.id))


def with_successors(db: Connection, hits: list[Hit], wanted: Callable[[Item], bool]) -> list[Hit]:
    """What a query finds of a superseded choice, it finds of the current one first."""
    found = {hit.item.id: hit for hit in reversed(hits)}  # a handoff shares its passage's id
    for old in hits:
        current = _current(db, old.item)
        if current and wanted(current):
            hit = found.get(current.id) or Hit(current)
            if (lead := old.score + SUCCESSORS_LEAD - hit.score) > 0:
                inherited = old.features | {"not current": 0.0, "memory": 1.0}
                found[current.id] = replace(hit, features=inherited).plus("replaces a hit", lead)
    return by_score(found.values())


def distinct(hits: Iterable[Hit], count: int) -> list[Hit]:
    """Near-duplicates take one place, as do a memory and its passage, and all handoffs."""
    kept: list[tuple[Hit, set[str]]] = []
    for hit in hits:
        words = set(terms(hit.item.text)) or {hit.item.text}
        twin = next((at for at, one in enumerate(kept) if _are_twins(hit, words, *one)), None)
        if twin is None:
            if len(kept) < count:
                kept.append((hit, words))
        elif _reads_better(hit, words, *kept[twin]):
            best = kept[twin][0]
            kept[twin] = replace(hit, parts=best.parts), words
    return [hit for hit, _ in kept]


def _retells(summary: set[str], other: set[str]) -> bool:
    """By their terms: the summary adds little more than its labels."""
    return len(summary - other) <= 3 and 2 * len(summary & other) >= len(summary)


def _current(db: Connection, item: Item) -> Item | None:
    seen, current = {item.id}, None
    while item.superseded_by and item.superseded_by not in seen:
        seen.add(item.superseded_by)
        item = (current := items.get(db, item.superseded_by)) or item
    return current if current and current.status == "active" else None


def _are_twins(one: Hit, words: set[str], other: Hit, other_words: set[str]) -> bool:
    a, b = one.item, other.item
    shared = len(words & other_words)
    if a.id == b.id:
        return True
    if "handoff" in one.features or "handoff" in other.features:
        return "handoff" in one.features and "handoff" in other.features
    if "summary" in (a.type, b.type) and a.session_id == b.session_id:
        return _retells(words, other_words) if a.type == "summary" else _retells(other_words, words)
    if isinstance(a, Memory) and isinstance(b, Memory):
        # Two that were not merged differ in something that matters.
        return (a.text, a.key, a.status) == (b.text, b.key, b.status)
    if a.type != b.type and a.message_id == b.message_id:
        return 2 * shared >= min(len(words), len(other_words))
    return shared >= ALIKE * len(words | other_words) and a.status == b.status


def _reads_better(hit: Hit, words: set[str], kept: Hit, kept_words: set[str]) -> bool:
    """A memory stands for its passage, unless the passage says much more."""
    if kept.item.type == "summary":
        return hit.item.type != "summary"
    if kept.item.type == "passage" and hit.item.type not in ("passage", "summary"):
        return 2 * len(words) >= len(kept_words) and hit.item.status == kept.item.status
    return False
