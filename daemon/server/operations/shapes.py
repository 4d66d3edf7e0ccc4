"""Entries as they appear in replies."""

from datetime import UTC, datetime

from ....client.protocol import Json
from ...recall.hits import Hit
from ...store.entries import Entry


def iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def entry_json(entry: Entry) -> Json:
    shared = {
        "id": str(entry.id),
        "kind": "memory" if entry.memory else "passage",
        "type": entry.type,
        "text": entry.text,
        "status": entry.status,
        "superseded_by": entry.superseded_by and str(entry.superseded_by),
        "scope": entry.scope,
        "session": entry.session,
        "message": entry.message,
        "role": entry.role,
        "time": iso(entry.time),
    }
    if (memory := entry.memory) is None:
        return shared
    return shared | {
        "tags": list(memory.tags),
        "key": memory.key,
        "importance": round(memory.importance, 3),
        "confidence": round(memory.confidence, 3),
        "situation": memory.situation,
        "origin": memory.origin,
        "pinned": bool(memory.pinned),
        "times_said": memory.times_said,
        "access_count": memory.access_count,
        "last_used": iso(memory.last_used),
        "expires": memory.expires and iso(memory.expires),
    }


def hit_json(hit: Hit, explain: bool = False) -> Json:
    parts = {name: round(part, 2) for name, part in hit.parts.items() if round(part, 2)}
    return (
        entry_json(hit.entry)
        | {"score": round(hit.score, 3)}
        | ({"explain": parts} if explain else {})
    )
