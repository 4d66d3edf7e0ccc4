"""How a statement becomes a memory: merged into one that it repeats, or stored and set in
place of those that it changes."""

import hashlib
from dataclasses import dataclass

from ...tasks.change import reconcile
from ...tasks.models.serving import Embedder
from ...tasks.records import Known, Statement, Vector, Verdict
from ..index.neighbours import similar_memories
from ..server.state import State
from ..store import entries, items, memories
from ..store.database import Connection
from ..store.entries import Entry


@dataclass(frozen=True)
class Judged:
    """A statement, with all that storing it takes. Judging is slow, so it precedes the write."""

    statement: Statement
    place: items.Place
    origin: str
    verdict: Verdict
    vector: tuple[Vector, str] | None  # with its model


def uid_for(*parts: str) -> str:
    """The same on every machine, so that an import finds what is there already."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def judge(
    state: State,
    statement: Statement,
    place: items.Place,
    origin: str,
    embedder: Embedder | None,
    itself: int | None = None,
) -> Judged:
    vector = (embedder([statement.text])[0], embedder.identity) if embedder else None
    with state.database.read() as db:
        similar = similar_memories(state, db, place.scope, statement.text, vector)
        for entry in entries.load(db, memories.first_worded(db, place.scope, statement.text)):
            # Saying again what a person has since edited must not undo the edit.
            if origin != "manual" or entry.text == statement.text:
                similar[entry.id] = entry._replace(text=statement.text), 1.0
    similar.pop(itself or 0, None)
    # A fact with a key changes by its key alone.
    rivals = [_known(entry) for entry, _ in similar.values() if _is_rival(entry)]
    verdict = reconcile(statement, place.time, rivals, from_user=origin != "assistant")
    return Judged(statement, place, origin, verdict, vector)


def keep(db: Connection, judged: Judged, uid: str, message: int | None = None) -> int:
    """Store a judged statement, and return the memory that now holds it."""
    sources, time = [] if message is None else [message], judged.place.time
    if (id := judged.verdict.repeats or memories.find(db, uid)) is not None:
        is_news = message not in memories.sources_of(db, id)
        memories.add_sources(db, id, sources)
        if is_news and judged.origin != "assistant":
            memories.strengthen(db, id, time)
    else:
        id = memories.add(db, uid, judged.statement, judged.place, judged.origin, sources)
        if judged.vector:
            items.put_vector(db, id, *judged.vector)
        else:
            memories.update(db, id, compared=False)
    apply_changes(db, id, judged.verdict)
    return id


def apply_changes(db: Connection, id: int, verdict: Verdict) -> None:
    for old in set(verdict.replaces) - {id}:
        memories.supersede(db, old, id)
    if verdict.replaced_by is not None:
        memories.supersede(db, id, verdict.replaced_by)


def withdraw(db: Connection, message: int) -> None:
    """Undo what came from a message that was taken back. What it had replaced holds again."""
    for entry in entries.load(db, memories.derived_from(db, [message])):
        assert entry.memory
        memories.drop_source(db, entry.id, message)
        supported = entry.type != "summary" and memories.sources_of(db, entry.id)
        if supported or entry.memory.origin == "manual" or entry.memory.pinned:
            continue
        for earlier in memories.predecessors(db, entry.id):
            memories.update(db, earlier, status=entry.status, superseded_by=entry.superseded_by)
        items.delete(db, [entry.id])


def _is_rival(entry: Entry) -> bool:
    return entry.memory is not None and entry.type != "summary" and entry.memory.key is None


def _known(entry: Entry) -> Known:
    assert entry.memory
    return Known(
        entry.id,
        entry.text,
        entry.memory.type,
        entry.memory.last_said,
        active=entry.status != "superseded",
        from_user=entry.memory.origin != "assistant",
    )
