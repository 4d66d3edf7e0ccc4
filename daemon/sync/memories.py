"""Giving a memory the groups in which another machine's state of it has won."""

import time
from typing import Any, NamedTuple

from ...tasks.records import Statement
from ..capture.admission import Admission
from ..store import carrying, items, memories, messages, scopes, sessions, sharing
from ..store.database import Connection
from ..store.items import Memory, Position
from ..store.sharing import Origin, key_of
from ..transfer.format import MemoryRecord
from ..transfer.rows import add_quotes, message_named, position_of, standing
from .revisions import GROUPS


class Put(NamedTuple):
    id: int
    has_more_sources: bool  # than the record names


def put_memory(
    admission: Admission, db: Connection, record: MemoryRecord, groups: set[str]
) -> Put | None:
    """None if it may not be stored."""
    sources = [one for source in record.sources if (one := message_named(db, *source))]
    # What was saved by hand, or found in the work, may have been said again elsewhere.
    parts = {part.id for part in sessions.parts(db, record.session or "")}
    at_home = [one for one in sources if one.session in parts]
    position = position_of(db, record, scopes.ensure_current(db, record.scope), at_home)
    if (columns := _columns(admission, db, record, position)) is None:
        return None
    if (id := memories.find(db, record.uid)) is None:
        if record.sources and not sources and record.origin != "manual":
            return None
        statement = Statement(columns["text"], record.type, tags=columns["tags"])
        id = memories.add(db, record.uid, statement, position, record.origin)
        # Two machines may each hold one side of a change.
        memories.update(db, id, compared=record.type == "summary" or record.origin == "work")
    (ours,) = items.load_memories(db, [id])
    if "status" in groups and record.status != "superseded" and ours.status == "superseded":
        memories.reinstate(db, id)
    names = {name for group in groups for name in GROUPS["memory"][group]}
    _update(db, ours, {name: value for name, value in columns.items() if name in names}, columns)
    if "scope" in groups and ours.scope_id != position.scope:
        memories.move(db, id, position.scope)
    else:
        position = position._replace(scope=ours.scope_id)
    has_more = "sources" in groups and _set_sources(db, id, record, sources, position)
    if record.type == "summary" and "text" in groups:
        memories.unmark(db, id)
        memories.retrace(db, id)
    return Put(id, has_more)


def mend(db: Connection, id: int) -> None:
    """What two changes make together that neither machine would have made. These are changes of
    our own, which the others hear of."""
    if (memory := items.get_memory(db, id)) is None:
        return
    now, status = time.time(), memories.own_status(db, id)[0]
    is_renewed = status == "expired" and not (memory.expires and memory.expires <= now)
    if is_renewed or (status == "archived" and memory.pinned):
        memories.update(db, id, status="active")
    memories.expire(db, id, now)
    line: list[int] = []
    next_id: int | None = id
    while next_id and next_id not in line:
        line.append(next_id)
        next_id = memories.find(db, memories.own_status(db, next_id)[1] or "")
    if next_id:  # each was superseded by another, so none would hold
        circle = items.load_memories(db, line[line.index(next_id) :])
        latest = max(circle, key=lambda one: (round(one.last_said, 3), one.uid))
        memories.reinstate(db, latest.id)
    holders = memories.with_key(db, memory.scope_id, memory.key) if memory.key else []
    for holder in holders if len(holders) > 1 else []:  # each machine restored another value
        memories.update(db, holder, compared=False)


def _columns(
    admission: Admission, db: Connection, record: MemoryRecord, position: Position
) -> dict[str, Any] | None:
    def clean(text: str | None) -> str | None:
        return admission.of(db, text or "", position)

    text, key = clean(record.text), clean(record.key)
    if not text or (record.key and not key):
        return None
    return standing(record) | {
        "text": text,
        "key": key,
        "type": record.type,
        "tags": tuple(filter(None, map(clean, record.tags))),
        "situation": clean(record.situation) or "",
        "edited": record.edited,
        "former_text": clean(record.former_text),
        "wording": int(record.wording, 16) if record.wording else memories.wording_of(text),
        "superseded_by": memories.find(db, record.superseded_by or ""),
        "once_superseded_by": memories.find(db, record.once_superseded_by or ""),
    }


def _update(db: Connection, ours: Memory, won: dict[str, Any], theirs: dict[str, Any]) -> None:
    # Setting one of these has it indexed and embedded again.
    indexed = {name: won.pop(name) for name in ("text", "tags", "key") if name in won}
    if changed := {name: new for name, new in indexed.items() if new != getattr(ours, name)}:
        memories.update(db, ours.id, **changed)
    if won.get("edited"):
        won["former_text"] = ours.text if "text" in changed else theirs["former_text"]
    if won.get("edited") or won.get("status") == "superseded":
        won |= {"traced": False, "retold": False}
    if won:
        memories.update(db, ours.id, **won)


def _set_sources(
    db: Connection,
    id: int,
    record: MemoryRecord,
    sources: list[messages.Stored],
    position: Position,
) -> bool:
    """It may have been said again on both machines, so each keeps the sayings that it captured."""
    theirs = [one.id for one in sources]
    others = set(memories.sources_of(db, id)) - set(theirs)
    own = [one for one in others if record.type != "summary" and _was_captured_here(db, one)]
    carrying.clear_sources(db, id, keep=own)
    memories.add_sources(db, id, theirs)
    add_quotes(db, id, record)
    memories.set_position(db, id, position)
    said = [*theirs, *sorted(own)]
    times = max(record.times_said, len(said)) if own else record.times_said
    first = said[0] if said and not record.was_saved else None
    memories.update(db, id, message=first, times_said=times)
    return bool(own)


def _was_captured_here(db: Connection, message: int) -> bool:
    stored = messages.get(db, message)
    part = stored and sessions.get(db, stored.session)
    if stored is None or not part:
        return False
    return sharing.origin_of(db, key_of("message", part.uid, stored.message.id)) == Origin.HERE
