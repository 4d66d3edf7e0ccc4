"""When a transcript is read again, mending what an earlier release put in the wrong project."""

from collections.abc import Iterable

from ...tasks.admit import sanitize
from ...tasks.records import PASTED, Event, Message
from ..memories.deriving import withdraw
from ..memories.moving import move_memories
from ..store import erasing, messages, meta, moves, sessions
from ..store.database import Connection
from .templates import TEMPLATE


def stored_in(
    db: Connection, parts: Iterable[sessions.Stored], events: Iterable[Event]
) -> list[messages.Stored]:
    """Those of the events' messages that these parts of their conversation hold."""
    if not (ids := {part.id for part in parts}):
        return []
    said = (sanitize(event.id) for event in events if isinstance(event, Message))
    uids = dict.fromkeys(
        uid.removesuffix(PASTED) + end for uid in said for end in ("", PASTED, TEMPLATE)
    )
    return [one for uid in uids for one in messages.with_uid(db, uid) if one.session in ids]


def move(db: Connection, misplaced: list[messages.Stored], part: sessions.Stored) -> None:
    for stored in misplaced:
        moves.move_message(db, stored, part)
    move_memories(db, {stored.id for stored in misplaced}, part)
    sessions.drop_empty(db, [stored.session for stored in misplaced])


def remove(db: Connection, ignored: list[messages.Stored]) -> None:
    """It leaves no tombstone, so that they are read again should the rule be lifted."""
    for stored in ignored:
        withdraw(db, stored.id)
        messages.delete(db, stored)
    for part in {stored.session for stored in ignored}:
        erasing.clear_situations(db, [part])  # they may be pieces of that text
        erasing.clear_injected(db, [part])
        sessions.drop_empty(db, [part])
        meta.put(db, meta.TO_SCRUB, 1)
