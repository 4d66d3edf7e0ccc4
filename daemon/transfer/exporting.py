"""The store as records, a page at a time."""

from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from pydantic import BaseModel

from ...client.protocol import Json
from ..store import carrying, items, listing, memories, messages, meta, scopes, sessions
from ..store.database import Connection, Database
from ..store.tombstones import Tombstones
from .format import (
    SECTIONS,
    ActionRecord,
    End,
    ForgottenRecord,
    Header,
    MemoryRecord,
    MessageRecord,
    SessionRecord,
)

PAGE = 500
TOMBSTONE_PAGE = 50_000
CURSOR = rf"|[1-{len(SECTIONS)}](:[0-9]{{1,18}}){{1,{2 + len(SECTIONS)}}}"
_MEMORY_FIELDS = {field.name for field in fields(items.Memory)[len(fields(items.Item)) :]}

# Each record with the position that the next page starts after, and the id of its session.
Page = list[tuple[int, int, BaseModel]]


def page_after(
    database: Database, tombstones: Tombstones, cursor: str
) -> tuple[list[Json], str | None]:
    """A cursor is the section, the position in it, the last session, and each section's count."""
    if not cursor:
        with database.read() as db:
            return [Header(derived=versions(db)).model_dump()], "1:0"
    readers: list[Callable[[Connection, int], Page]] = [
        partial(_tombstones, tombstones),
        _sessions,
        _messages,
        _actions,
        _memories,
    ]
    numbers = [*map(int, cursor.split(":")), *[0] * (1 + len(SECTIONS))]
    section, position, last_session, *counts = numbers[: 3 + len(SECTIONS)]
    with database.read() as db:
        page = readers[section - 1](db, position)
    if not page and section == len(SECTIONS):
        return [End(counts=dict(zip(SECTIONS, counts, strict=True))).model_dump()], None
    if page and SECTIONS[section - 1] == "session":
        last_session = page[-1][0]
    # A conversation that began while the export ran is left out whole.
    records = [one.model_dump(mode="json") for _, session, one in page if session <= last_session]
    counts[section - 1] += len(records)
    place = (section, page[-1][0]) if page else (section + 1, 0)
    return records, ":".join(map(str, [*place, last_session, *counts]))


def versions(db: Connection) -> dict[str, int]:
    return {kind: meta.get(db, f"version of {kind}", 1) for kind in carrying.DERIVED}


def _tombstones(tombstones: Tombstones, _: Connection, after: int) -> Page:
    stones = islice(enumerate(tombstones.read(), 1), after, after + TOMBSTONE_PAGE)
    return [(number, 0, ForgottenRecord(**dict(stone))) for number, stone in stones]


def _sessions(db: Connection, after: int) -> Page:
    return [(one.id, one.id, session_record(db, one)) for one in sessions.after(db, after, PAGE)]


def _messages(db: Connection, after: int) -> Page:
    return [
        (one.id, one.session, message_record(db, one, session))
        for one in messages.after(db, after, PAGE)
        if (session := sessions.get(db, one.session))
    ]


def _actions(db: Connection, after: int) -> Page:
    found = carrying.actions_after(db, after, PAGE)
    return [(id, session, action_record(action)) for id, session, action in found]


def _memories(db: Connection, after: int) -> Page:
    return [
        (one.id, 0 if one.origin == "manual" else one.session_id or 0, memory_record(db, one))
        for one in listing.memories_after(db, after, PAGE)
    ]


def session_record(db: Connection, part: sessions.Stored) -> SessionRecord:
    return SessionRecord(
        id=part.uid,
        scope=scopes.name_of(db, part.scope),
        client=part.client,
        cwd=part.cwd,
        branch=part.branch,
        unsummarized_from=part.unsummarized_from,
    )


def message_record(db: Connection, stored: messages.Stored, part: sessions.Stored) -> MessageRecord:
    said = stored.message
    return MessageRecord(
        session=part.uid,
        scope=scopes.name_of(db, stored.scope),
        id=said.id,
        turn=stored.turn,
        role=said.role,
        kind=said.kind,
        author=said.author,
        time=_time(said.time),
        extracted=stored.extracted,
        refined=stored.refined,
        text=said.text,
    )


def action_record(fields: Json) -> ActionRecord:
    return ActionRecord.model_validate(fields | {"time": _time(fields["time"])})


def memory_record(db: Connection, item: items.Memory) -> MemoryRecord:
    status, successor = memories.own_status(db, item.id)
    own = {name: getattr(item, name) for name in _MEMORY_FIELDS & MemoryRecord.model_fields.keys()}
    for name in ("last_said", "last_used", "changed", "expires"):
        own[name] = _time(own[name]) if own[name] else None
    return MemoryRecord(
        scope=item.scope,
        session=item.session,
        type=item.type,
        text=item.text,
        time=_time(item.time),
        status=status,
        superseded_by=successor,
        once_superseded_by=carrying.former_successor(db, item.id),
        sources=memories.source_uids(db, item.id),
        quotes=carrying.quotes(db, item.id),
        edited=memories.is_edited(db, item.id),
        former_text=memories.former_text(db, item.id),
        wording=f"{memories.wording(db, item.id):x}",
        **own,
    )


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
