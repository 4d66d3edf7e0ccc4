"""Storing the parts of a record, whether it comes from an export or through a linked folder."""

from datetime import datetime
from typing import Any

from ...tasks.records import Action, Session
from ..capture.admission import Admission
from ..store import actions, carrying, memories, messages, sessions
from ..store.database import Connection
from ..store.items import Position
from .format import ActionRecord, MemoryRecord, SessionRecord


def ensure_part(
    admission: Admission, db: Connection, record: SessionRecord, scope: int
) -> sessions.Stored:
    branch = record.branch and admission.of(db, record.branch, Position(scope, None, 0, 0))
    return sessions.ensure(db, Session(record.id, record.client, record.cwd, branch=branch), scope)


def message_named(db: Connection, session: str, uid: str) -> messages.Stored | None:
    parts = {part.id for part in sessions.parts(db, session)}
    return next((one for one in messages.with_uid(db, uid) if one.session in parts), None)


def add_action(
    admission: Admission, db: Connection, session: sessions.Stored, record: ActionRecord
) -> bool:
    """False if it may not be stored. One that is there already is brought into line."""
    position = Position(session.scope, session.id, 0, record.time.timestamp())
    if not (target := admission.of(db, record.target, position)):
        return False
    excerpt = admission.of(db, record.excerpt, position) or ""
    actions.add(db, session.id, Action(record.id, record.kind, target, position.time))
    before = message_named(db, record.session, record.follows or "")
    follows = before.id if before else 0
    carrying.set_action(db, record.id, session.id, target, record.failed, excerpt, follows)
    return True


def position_of(
    db: Connection, record: MemoryRecord, scope: int, sources: list[messages.Stored]
) -> Position:
    time = record.time.timestamp()
    if sources:
        said = sources[-1 if record.type == "summary" else 0]
        return Position(scope, said.session, said.turn, time)
    parts = sessions.parts(db, record.session or "")
    part = min(parts, key=lambda part: part.scope != scope, default=None)
    return Position(scope, part.id if part else None, 0, time)


def add_quotes(db: Connection, id: int, record: MemoryRecord) -> None:
    """Only words that their message still holds here."""
    for session, message, text in record.quotes:
        if (said := message_named(db, session, message)) and text in said.message.text:
            memories.keep_quotes(db, id, [(said.id, text)])


def standing(record: MemoryRecord) -> dict[str, Any]:
    """A memory's columns that hold no text."""
    plain = {"status", "origin", "importance", "confidence", "pinned", "times_said", "access_count"}
    return record.model_dump(include=plain | {"suggested", "activities", "dismissals"}) | {
        "superseded_by": None,
        "last_said": seconds(record.last_said or record.time),
        "last_used": seconds(record.last_used or record.time),
        "changed": seconds(record.changed) or 0,
        "expires": seconds(record.expires),
    }


def seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
