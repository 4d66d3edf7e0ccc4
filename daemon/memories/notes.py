"""A memory that follows one of Claude Code's notes."""

from ..store import items, memories
from ..store.database import Connection
from .deriving import reinstate_predecessors
from .saving import Compared, apply_changes, save


def follow_note(db: Connection, uid: str, compared: Compared | None) -> None:
    """Make the memory say what the note now does. With no note, it goes."""
    earlier = items.get_memory(db, memories.find(db, uid))
    if earlier and (earlier.is_curated or (compared and compared.statement.text == earlier.text)):
        return
    if compared and (same := items.get_memory(db, compared.verdict.repeats)):
        # A note that is written from our own memory is not the user saying it again.
        memories.update(db, same.id, suggested=False)
        compared = None
    if earlier:
        reinstate_predecessors(db, earlier)
    if earlier and compared:
        statement, position = compared.statement, compared.position
        memories.update(
            db,
            earlier.id,
            text=statement.text,
            type=statement.type,
            activities=statement.activities,
            status="active",
            superseded_by=None,
            last_said=position.time,
        )
        memories.set_position(db, earlier.id, position)
        apply_changes(db, earlier.id, compared.verdict)
    elif earlier:
        items.delete(db, [earlier.id])
    elif compared:
        save(db, compared, uid)
