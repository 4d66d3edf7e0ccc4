"""From scored rows to hits: what each item is, how it was used, and what it repeats."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...client.config import Config
from ...tasks.text.terms import terms
from ..index.tables import Table
from ..store import items
from ..store.database import Connection
from ..store.items import Item, Passage
from .periods import DAY
from .query import Query
from .ranking import Scored

EXACT = 2.0
REASON = 1.25
INTERIM = -1.3
ASKED_TYPE = 1.5
ASKED_SUMMARY = 5.0
UNASKED_SUMMARY = -3.0
NOT_CURRENT = -2.0
ALIKE = 0.85

_GIVES_A_REASON = re.compile(
    r"\b(?:because|since|so that|cause[ds]?|reasons?|due to|to avoid)\b"
    "|因[为為]|由[于於]|原因|[为為]了|以免|[导導]致",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Hit:
    item: Item
    parts: dict[str, float]
    cosine: float = 0.0
    coverage: float = 0.0

    @property
    def score(self) -> float:
        return sum(self.parts.values())

    def plus(self, part: str, amount: float) -> "Hit":
        return replace(self, parts=self.parts | {part: amount})


def best_hits(
    db: Connection, table: Table, scored: Scored, count: int, wanted: Callable[[Item], bool]
) -> list[Hit]:
    """The best rows that still exist and are wanted, read a page at a time."""
    order = np.argsort(-sum(scored.parts.values(), np.zeros(len(scored.rows))), kind="stable")
    hits: list[Hit] = []
    for start in range(0, len(order), count):
        page = order[start : start + count]
        at = dict(zip(table.ids.values[scored.rows[page]].tolist(), page.tolist(), strict=True))
        for item in filter(wanted, items.load(db, list(at))):
            row = at[item.id]
            parts = {name: float(values[row]) for name, values in scored.parts.items()}
            hits.append(
                Hit(item, parts, float(scored.evidence.cosines[row]), float(scored.coverage[row]))
            )
        if 2 * len(hits) > count:
            break
    return hits


def adjusted(hit: Hit, query: Query, config: Config, now: float) -> Hit:
    """Each adjustment is bounded, so it orders near-ties and never buries the only answer."""
    item, memory = hit.item, hit.item.memory
    age = max(0, now - (memory.last_said if memory else item.time)) / DAY
    parts = {"freshness": config.freshness_weight * 0.5 ** (age // 1 / 30)}
    if query.literals:
        text = item.text.lower()
        parts["exact"] = EXACT * sum(one in text for one in query.literals) / len(query.literals)
    if query.asks_why and _GIVES_A_REASON.search(item.text):
        parts["reason"] = REASON
    if isinstance(item, Passage) and item.interim:
        parts["interim"] = INTERIM
    if memory:
        parts["importance"] = config.importance_weight * (1 if memory.pinned else memory.importance)
        uses = memory.access_count + memory.times_said - 1
        cooled = now - memory.last_used > config.cool_after_days * DAY and not memory.pinned
        parts["use"] = config.use_weight * (-1 if cooled else min(1, math.log10(1 + uses)))
        if memory.type == "summary":
            parts["type"] = ASKED_SUMMARY if "summary" in query.types else UNASKED_SUMMARY
        elif memory.type in query.types:
            parts["type"] = ASKED_TYPE
    if item.status != "active":
        parts[item.status] = NOT_CURRENT
    return replace(hit, parts=hit.parts | parts)


def by_score(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, -hit.item.time, -hit.item.id))


def with_successors(db: Connection, hits: list[Hit], wanted: Callable[[Item], bool]) -> list[Hit]:
    """What a query finds of a superseded choice, it finds of the current one first."""
    found = {hit.item.id: hit for hit in hits}
    for old in hits:
        current = _current(db, old.item)
        if current and wanted(current):
            hit = found.get(current.id) or Hit(current, {})
            lead = old.score - NOT_CURRENT - hit.score
            if lead > 0:
                hit = hit.plus("replaces a hit", hit.parts.get("replaces a hit", 0) + lead)
            cosine, coverage = max(hit.cosine, old.cosine), max(hit.coverage, old.coverage)
            found[current.id] = replace(hit, cosine=cosine, coverage=coverage)
    return by_score(found.values())


def distinct(hits: Iterable[Hit], count: int) -> list[Hit]:
    """Near-duplicates take one place, as do a memory and the passage that it came from."""
    kept: list[tuple[Hit, set[str]]] = []
    for hit in hits:
        words = set(terms(hit.item.text)) or {hit.item.text}
        twin = next((at for at, one in enumerate(kept) if _are_twins(hit, words, *one)), None)
        if twin is None:
            if len(kept) < count:
                kept.append((hit, words))
        elif _reads_better(hit, words, *kept[twin]):
            kept[twin] = replace(kept[twin][0], item=hit.item), words
    return [hit for hit, _ in kept]


def retells(summary: set[str], other: set[str]) -> bool:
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
    if "summary" in (a.type, b.type) and a.session_id == b.session_id:
        return retells(words, other_words) if a.type == "summary" else retells(other_words, words)
    if a.memory and b.memory:  # two that were not merged differ in something that matters
        return a.text == b.text and a.memory.key == b.memory.key and a.status == b.status
    if (a.memory or b.memory) and a.message_id == b.message_id:
        return 2 * shared >= min(len(words), len(other_words))
    return shared >= ALIKE * len(words | other_words) and a.status == b.status


def _reads_better(hit: Hit, words: set[str], kept: Hit, kept_words: set[str]) -> bool:
    """A memory stands for its passage, unless the passage says much more."""
    if kept.item.type == "summary":
        return hit.item.type != "summary"
    if hit.item.memory and hit.item.type != "summary" and not kept.item.memory:
        return 2 * len(words) >= len(kept_words) and hit.item.status == kept.item.status
    return False
