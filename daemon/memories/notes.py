"""A memory that follows one of Claude Code's notes."""

from ..store import items, memories
from ..store.database import Connection
from ..store.items import Memory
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
        release(db, earlier)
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


def release(db: Connection, memory: Memory) -> None:
    """What it had replaced holds again, unless it was itself replaced."""
    status = "superseded" if memory.status == "superseded" else "active"
    for earlier in memories.predecessors(db, memory.id):
        memories.update(db, earlier, status=status, superseded_by=memory.superseded_by)
