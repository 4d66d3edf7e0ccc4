"""Making a message's memories agree with what is now found in it."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...tasks.records import Statement, Verdict
from ...tasks.redact import redact
from ..store import items, memories, messages, meta
from ..store.database import Connection
from ..store.items import Memory
from .quotes import quotes_of
from .saving import Compared, apply_changes, save

LOCAL = ("user", "assistant")  # the origins of what extraction makes with no LLM


def derive(
    db: Connection,
    source: messages.Stored,
    found: Mapping[str, Compared],
    replacing: Collection[str] = LOCAL,
) -> None:
    """Store the statements, by their uids, in place of the message's memories of some origins.

    A memory that is found again keeps its id, and one that is not is archived.
    """
    earlier = [
        memory
        for memory in items.load_memories(db, memories.derived_from(db, [source.id]))
        if memory.type != "summary" and memory.origin != "work"
    ]
    kept, is_again = set(), messages.was_read_by_older_code(db, source.id)
    for uid, compared in found.items():
        if is_again:
            compared = replace(compared, verdict=_sparing_curated(db, compared))
        twins = [one for one in earlier if _share_words(db, one, source.id, compared.statement)]
        twins.sort(key=lambda one: (one.id in kept, one.text != compared.statement.text))
        if not twins or (twins[0].id in kept and twins[0].origin in replacing):
            same = items.get_memory(db, compared.verdict.repeats)
            if not (is_again and same and same.is_curated):
                kept.add(save(db, compared, uid, source.id))
            continue
        kept.add((twin := twins[0]).id)
        if twin.origin in replacing and twin.message_id == source.id and not twin.is_curated:
            _reword(db, twin, compared)
            if not is_again:
                memories.update(db, twin.id, compared=False)
            elif twin.status == "active" and compared.verdict.replaced_by != twin.id:
                apply_changes(db, twin.id, compared.verdict)
        memories.add_quotes(db, twin.id, source.session, compared.statement.quotes)
    for memory in earlier:
        if memory.id not in kept and memory.origin in replacing and not memory.is_curated:
            _set_aside(db, memory, source)


def withdraw(db: Connection, message: int, keep: Collection[int] = ()) -> None:
    """Undo what came from a message that was taken back. What it had replaced holds again."""
    made = [id for id in memories.derived_from(db, [message]) if id not in keep]
    for memory in items.load_memories(db, made):
        memories.drop_source(db, memory.id, message)
        supported = memory.type != "summary" and memories.sources_of(db, memory.id)
        if not (supported or memory.is_curated):
            reinstate_predecessors(db, memory)
            items.delete(db, [memory.id])


def redact_again(db: Connection, message: int) -> None:
    """Older code may have missed a secret, and copied it into what it made of the message."""
    for memory in items.load_memories(db, memories.derived_from(db, [message])):
        if (situation := redact(memory.situation)) != memory.situation:
            meta.put(db, meta.TO_SCRUB, 1)
            memories.update(db, memory.id, situation=situation)
        if not memory.is_curated and (text := redact(memory.text)) != memory.text:
            meta.put(db, meta.TO_SCRUB, 1)
            tags = [tag for tag in memory.tags if tag in text.lower()]
            memories.update(db, memory.id, text=text, tags=tags)


def scrub_if_secret(db: Connection, replaced: str) -> None:
    """A secret that older code missed in a stored text is in the backups too."""
    if redact(replaced) != replaced:
        meta.put(db, meta.TO_SCRUB, 1)


def _sparing_curated(db: Connection, compared: Compared) -> Verdict:
    """History changes nothing that a person has touched, and a restore undoes no later choice."""
    verdict = compared.verdict
    replaced = items.load_memories(db, verdict.replaces)
    successor = items.get_memory(db, verdict.replaced_by)
    is_restored = successor and successor.is_curated and successor.time < compared.position.time
    return Verdict(
        verdict.repeats,
        tuple(one.id for one in replaced if not one.is_curated),
        None if is_restored else verdict.replaced_by,
    )


def _share_words(db: Connection, memory: Memory, message: int, statement: Statement) -> bool:
    said = [text for id, text in quotes_of(db, memory) if id == message]
    return memory.text == statement.text or any(
        old in new or new in old for old in said for _, new in statement.quotes
    )


def _reword(db: Connection, memory: Memory, compared: Compared) -> None:
    statement = compared.statement
    memories.update(
        db,
        memory.id,
        **(
            {"text": statement.text, "tags": statement.tags}
            if statement.text != memory.text
            else {}
        ),
        type=statement.type,
        origin=compared.origin,
        importance=statement.importance,
        confidence=statement.confidence,
        activities=statement.activities,
        suggested=statement.suggested and (memory.suggested or memory.times_said == 1),
    )
    if memory.scope_id != compared.position.scope:
        memories.move(db, memory.id, compared.position.scope)


def _set_aside(db: Connection, memory: Memory, source: messages.Stored) -> None:
    if len(memories.sources_of(db, memory.id)) > 1:
        return memories.drop_source(db, memory.id, source.id)
    # A change that is merely no longer found still happened, unless no person made it.
    if source.message.author in ("script", "other"):
        reinstate_predecessors(db, memory)
    if memory.status == "active":
        memories.update(db, memory.id, status="archived")


def reinstate_predecessors(db: Connection, memory: Memory) -> None:
    """What it had replaced holds again, unless it was itself replaced."""
    status = "superseded" if memory.status == "superseded" else "active"
    for earlier in memories.predecessors(db, memory.id):
        memories.update(db, earlier, status=status, superseded_by=memory.superseded_by)
