"""The store as records, a page at a time."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from itertools import islice

from pydantic import BaseModel

from ...client.protocol import Json
from ..store import items, listing, memories, messages, scopes, sessions
from ..store.database import Connection, Database
from ..store.tombstones import Tombstones
from .format import (
    ForgottenRecord,
    Header,
    MemoryRecord,
    MessageRecord,
    SessionRecord,
)

PAGE = 500
TOMBSTONE_PAGE = 50_000
_MEMORY_FIELDS = items.Memory.__annotations__.keys() & MemoryRecord.model_fields.keys()

Page = list[tuple[int, BaseModel]]  # each record with the position that the next page starts after


def page_after(
    database: Database, tombstones: Tombstones, cursor: str
) -> tuple[list[Json], str | None]:
    """A cursor is "SECTION:POSITION". Each section refers only to those before it."""
    if not cursor:
        return [Header().model_dump()], "1:0"
    sections: list[Callable[[Connection, int], Page]] = [
        partial(_tombstones, tombstones),
        _sessions,
        _messages,
        _memories,
    ]
    section, position = map(int, cursor.split(":"))
    with database.read() as db:
        page = sections[section - 1](db, position)
    if page:
        return [record.model_dump(mode="json") for _, record in page], f"{section}:{page[-1][0]}"
    return [], f"{section + 1}:0" if section < len(sections) else None


def _tombstones(tombstones: Tombstones, _: Connection, after: int) -> Page:
    stones = islice(enumerate(tombstones.read(), 1), after, after + TOMBSTONE_PAGE)
    return [(number, ForgottenRecord(**dict(stone))) for number, stone in stones]


def _sessions(db: Connection, after: int) -> Page:
    return [
        (
            one.id,
            SessionRecord(
                id=one.uid,
                scope=scopes.name_of(db, one.scope),
                client=one.client,
                cwd=one.cwd,
                unsummarized_from=one.unsummarized_from,
            ),
        )
        for one in sessions.after(db, after, PAGE)
    ]


def _messages(db: Connection, after: int) -> Page:
    return [
        (
            one.id,
            MessageRecord(
                session=session.uid,
                id=one.message.id,
                turn=one.turn,
                role=one.message.role,
                kind=one.message.kind,
                time=_time(one.message.time),
                extracted=one.extracted,
                text=one.message.text,
            ),
        )
        for one in messages.after(db, after, PAGE)
        if (session := sessions.get(db, one.session))
    ]


def _memories(db: Connection, after: int) -> Page:
    return [(item.id, _memory(db, item)) for item in listing.memories_after(db, after, PAGE)]


def _memory(db: Connection, item: items.Memory) -> MemoryRecord:
    status, successor = memories.own_status(db, item.id)
    fields = {name: getattr(item, name) for name in _MEMORY_FIELDS}
    for name in ("last_said", "last_used", "changed", "expires"):
        fields[name] = _time(fields[name]) if fields[name] else None
    return MemoryRecord(
        scope=item.scope,
        text=item.text,
        time=_time(item.time),
        status=status,
        superseded_by=successor,
        sources=memories.source_uids(db, item.id),
        **fields,
    )


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
