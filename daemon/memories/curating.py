"""What a person does to a memory: edit, move, pin, archive, restore and renew it."""

import time
from typing import Any

from ...client.errors import MemError
from ..store import items, memories, scopes, sessions
from ..store.database import Connection
from ..store.items import Memory, Position
from ..store.tombstones import Forgotten
from .quotes import quotes_of

TICK = 0.01  # seconds


def edit(db: Connection, memory: Memory, changes: dict[str, Any]) -> None:
    """The changes are to its text, type, tags, importance or expiry."""
    columns = changes | {"origin": "manual"}
    if "text" in changes:
        # Nothing that was said before the edit may supersede it.
        columns |= {"last_said": max(time.time(), memory.last_said), "confidence": 1.0}
        columns |= {"missing_file": None}
        memories.keep_quotes(db, memory.id, quotes_of(db, memory))  # the new text cannot find them
        if not changes["text"].startswith(memory.text.rstrip(".。")):  # adding to it is no change
            columns |= {"edited": True, "former_text": memory.text}
            columns |= {"traced": False, "retold": False}
    if changes.get("expires") and memory.status == "expired":
        columns["status"] = "active"
    _change(db, memory, **columns)


def date_as_new(db: Connection, forgotten: Forgotten, id: int) -> None:
    """A person gave it words that were once forgotten. With a date before that, it would be erased
    wherever it is imported or synced."""
    (memory,) = items.load_memories(db, [id])
    place = memory.scope_id, memory.session_id
    words = "\n".join([memory.text, memory.key or "", *memory.tags])
    when = forgotten.first_free(words, scopes.names_around(db, *place), memory.time)
    if when != memory.time:
        memories.set_position(db, id, Position(*place, memory.turn, when))


def move(db: Connection, memory: Memory, scope: int) -> None:
    """There it is news, which takes the place of a memory that it changes."""
    if scope != memory.scope_id:
        memories.move(db, memory.id, scope)
        last_said = max(time.time(), memory.last_said)
        _change(db, memory, last_said=last_said, compared=memory.type == "summary")
        if memory.status != "superseded":
            _take_key(db, memory, scope)


def pin(db: Connection, memory: Memory, pinned: bool) -> None:
    if pinned and memory.status in ("superseded", "expired"):
        raise MemError("bad_request", f"#{memory.id} is {memory.status}. `restore` it first.")
    _change(db, memory, pinned=pinned, **({"status": "active"} if pinned else {}))


def archive(db: Connection, memory: Memory) -> None:
    if memory.status == "superseded":
        raise MemError("bad_request", f"#{memory.id} is superseded, so it is out of use already.")
    _change(db, memory, status="archived", pinned=False, suggested=memory.suggested)


def unarchive(db: Connection, memory: Memory) -> None:
    """A suggestion is one again, and what had expired still has."""
    if memory.status == "archived":
        _change(db, memory, status="active", suggested=memory.suggested)


def restore(db: Connection, memory: Memory) -> None:
    """What superseded it stays too, unless the two share a key."""
    _take_key(db, memory, memory.scope_id)
    for item in items.load(db, memories.marked_by(db, memory.id)):
        if item.session_id:  # its summary has left the choice out
            sessions.note_turn(db, item.session_id, item.turn, item.time)
    memories.reinstate(db, memory.id)
    _change(db, memory, expires=expiry_ahead(memory), last_said=time.time())


def expiry_ahead(memory: Memory) -> float | None:
    return memory.expires if (memory.expires or 0) > time.time() else None


def renew(db: Connection, memory: Memory, expires: float | None) -> None:
    if memory.status == "superseded":
        raise MemError("bad_request", f"#{memory.id} is superseded. `restore` it instead.")
    _change(db, memory, status="active", expires=expires)


def _take_key(db: Connection, memory: Memory, scope: int) -> None:
    for holder in memories.with_key(db, scope, memory.key) if memory.key else []:
        if holder != memory.id:
            memories.supersede(db, holder, memory.id)


def _change(db: Connection, memory: Memory, **columns: Any) -> None:
    now = time.time()
    changed = max(now, memory.changed + TICK)  # an import takes the later, whatever the clock did
    columns.setdefault("suggested", False)
    memories.update(db, memory.id, changed=changed, last_used=now, **columns)
    memories.expire(db, memory.id, now)
