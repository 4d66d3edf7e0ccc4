"""Putting a large model's statements in place of those that were found locally."""

from collections.abc import Mapping

from ..store import items, memories, messages
from ..store.database import Connection
from ..store.items import Memory
from .deriving import derive
from .saving import Compared, apply_changes, save


def found_locally(db: Connection, message: int) -> list[Memory]:
    """The memories that local extraction made of a prompt, and that no person has touched."""
    return [
        one
        for one in items.load_memories(db, memories.derived_from(db, [message]))
        if one.origin == "user" and one.message_id == message and not one.is_curated
    ]


def reopen(db: Connection, message: int) -> None:
    """Undo what local extraction made a prompt do to other memories: change or repeat them."""
    derived = [
        one
        for one in items.load_memories(db, memories.derived_from(db, [message]))
        if one.origin in ("user", "llm") and one.type != "summary" and not one.is_curated
    ]
    for memory in derived:
        is_repeated = memory.message_id not in (message, None)
        if is_repeated:
            memories.drop_source(db, memory.id, message)
            if _was_overruled(db, memory):
                memories.update(db, memory.id, status="archived")
        if memory.origin == "user" and (not is_repeated or _was_overruled(db, memory)):
            for earlier in items.load_memories(db, memories.predecessors(db, memory.id)):
                status = "archived" if _was_overruled(db, earlier) else "active"
                memories.update(db, earlier.id, status=status, superseded_by=None)


def overrule(
    db: Connection, source: messages.Stored, found: Mapping[str, Compared]
) -> dict[str, int]:
    """Store a reopened prompt's statements. Returns the memory that holds each, by its uid."""
    new = {uid: one for uid, one in found.items() if one.verdict.repeats is None}
    derive(db, source, new)
    for noise in found_locally(db, source.id):  # superseded ones too
        memories.update(db, noise.id, status="archived", superseded_by=None)
    derived = items.load_memories(db, memories.derived_from(db, [source.id]))
    by_text = {one.text: one.id for one in derived if one.origin == "llm"}
    held = {uid: save(db, found[uid], uid, source.id) for uid in found.keys() - new.keys()}
    for uid, compared in new.items():
        if id := by_text.get(compared.statement.text):
            held[uid] = id
            apply_changes(db, id, compared.verdict)
            memories.update(db, id, compared=True)  # the local model has no more to say
    return held


def _was_overruled(db: Connection, memory: Memory) -> bool:
    source = messages.get(db, memory.message_id or 0)
    is_local = memory.origin == "user" and not memory.is_curated
    return is_local and source is not None and source.refined == messages.VERDICT_OF_LLM
