"""Passages and memories as they appear in replies."""

from datetime import UTC, datetime

from ....client.protocol import Json
from ...recall.hits import Hit
from ...store.items import Item, Memory
from .reasons import in_words


def iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def item_json(item: Item) -> Json:
    shared = {
        "id": str(item.id),
        "kind": "memory" if isinstance(item, Memory) else "passage",
        "type": item.type,
        "text": item.text,
        "status": item.status,
        "superseded_by": item.superseded_by and str(item.superseded_by),
        "scope": item.scope,
        "session": item.session,
        "message": item.message,
        "role": item.role,
        "author": item.author,
        "time": iso(item.time),
    }
    if not isinstance(memory := item, Memory):
        return shared
    return shared | {
        "tags": list(memory.tags),
        "key": memory.key,
        "importance": round(memory.importance, 3),
        "confidence": round(memory.confidence, 3),
        "situation": memory.situation,
        "origin": memory.origin,
        "suggested": bool(memory.suggested),
        "activities": list(memory.activities),
        "missing_file": memory.missing_file,
        "pinned": bool(memory.pinned),
        "times_said": memory.times_said,
        "access_count": memory.access_count,
        "dismissals": memory.dismissals,
        "last_used": iso(memory.last_used),
        "expires": memory.expires and iso(memory.expires),
    }


def hit_json(hit: Hit, explain: bool = False) -> Json:
    scores = {
        "score": round(hit.score, 3),
        "probability": round(hit.probability, 3) if hit.odds else None,
    }
    if not explain:
        return item_json(hit.item) | scores
    parts = {"explain": _rounded(hit.parts), "odds": _rounded(hit.odds)}
    return item_json(hit.item) | scores | parts | {"in_words": in_words(hit.parts)}


def _rounded(parts: dict[str, float]) -> Json:
    return {name: round(part, 2) for name, part in parts.items() if round(part, 2)}
