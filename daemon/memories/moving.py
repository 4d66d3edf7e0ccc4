"""Taking memories along when their messages turn out to belong to another project."""

from collections.abc import Collection

from ..store import items, memories, messages, moves, scopes, sessions
from ..store.database import Connection


def move_memories(db: Connection, moved: Collection[int], part: sessions.Stored) -> None:
    """A memory goes with the message that first said it. Where it was repeated, it is made anew."""
    found = items.load_memories(db, memories.derived_from(db, moved))
    for memory in found:
        if memory.type == "summary" and not memory.is_curated:
            items.delete(db, [memory.id])
            continue
        goes = memory.message_id in moved
        if memory.scope_id == scopes.GLOBAL:
            moves.move_items(db, [memory.id] if goes else [], part.id, scopes.GLOBAL)
            continue
        for source in memories.sources_of(db, memory.id):
            if (source in moved) != goes:
                memories.drop_source(db, memory.id, source)
                messages.set_extracted(db, source, False)
        if goes:
            moves.move_items(db, [memory.id], part.id, part.scope)
            memories.move(db, memory.id, part.scope)
            memories.update(db, memory.id, compared=False, traced=memory.status != "superseded")
    for memory in found:
        _keep_changes_within_scopes(db, memory.id)


def _keep_changes_within_scopes(db: Connection, id: int) -> None:
    """A choice in one project changes none in another."""
    chain = {memory.id: memory for memory in items.load_memories(db, memories.chain(db, id))}
    for memory in chain.values():
        successor = chain.get(memory.superseded_by or 0)
        if successor is None or successor.scope_id == memory.scope_id:
            continue
        for _ in chain:
            if successor and successor.scope_id != memory.scope_id:
                successor = chain.get(successor.superseded_by or 0)
        if successor and successor is not memory:
            memories.supersede(db, memory.id, successor.id)
        else:
            memories.update(db, memory.id, status="active", superseded_by=None)
