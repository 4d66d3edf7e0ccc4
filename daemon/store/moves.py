"""Putting rows into another part of their conversation."""

from collections.abc import Iterable

from . import items, meta, sessions
from .database import LIST, Connection, as_list
from .messages import Stored, passages_of


def move_message(db: Connection, stored: Stored, part: sessions.Stored) -> None:
    db.execute("UPDATE messages SET session = ? WHERE id = ?", [part.id, stored.id])
    passages = items.load(db, passages_of(db, stored.id))
    move_items(db, (passage.id for passage in passages), part.id, part.scope)
    for passage in passages:
        items.reindex(db, passage.id, passage.text)
    for session in (stored.session, part.id):
        sessions.note_turn(db, session, stored.turn, stored.message.time)


def move_items(db: Connection, ids: Iterable[int], session: int, scope: int) -> None:
    """What they were marked as stating was a choice of the other project."""
    listed = as_list(ids)
    db.execute(
        f"UPDATE items SET session = ?, scope = ?, states = NULL WHERE id IN {LIST}",
        [session, scope, listed],
    )
    db.execute(f"UPDATE vectors SET scope = ? WHERE item IN {LIST}", [scope, listed])
    meta.start_epoch(db)
