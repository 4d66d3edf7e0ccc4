"""Finding the rows that tombstones cover, with all that came from them, and deleting them."""

from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, islice

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store import (
    injections,
    items,
    listing,
    memories,
    messages,
    meta,
    scopes,
    sessions,
)
from ..store.database import Connection
from ..store.items import Memory
from ..store.messages import Stored
from ..store.tombstones import Forgotten


@dataclass
class Plan:
    messages: dict[int, tuple[Stored, str]] = field(default_factory=dict)  # what is left
    memories: dict[int, Memory] = field(default_factory=dict)
    situations: set[int] = field(default_factory=set)  # memories that lose only their situation

    def texts(self, most: int) -> list[str]:
        kept = (memory.text for memory in self.memories.values())
        said = (removed_part(one.message.text, left) for one, left in self.messages.values())
        return list(dict.fromkeys(islice(chain(kept, said), most)))


def removed_part(text: str, left: str) -> str:
    kept = set(sentences(left))
    return (
        " ".join(sentence for sentence in sentences(text) if sentence not in kept) if left else text
    )


def plan_purge(db: Connection, forgotten: Forgotten) -> Plan:
    plan, names = Plan(), cache(partial(scopes.names_around, db))
    for stored in messages.every(db):
        said = stored.message
        if forgotten.covers_message(said.id):
            plan.messages[stored.id] = stored, ""
        elif (
            left := forgotten.strip(said.text, names(stored.scope, stored.session), said.time)
        ) != said.text:
            plan.messages[stored.id] = stored, left

    touched_sessions = {stored.session for stored, _ in plan.messages.values()}
    derived = set(memories.derived_from(db, plan.messages))
    for memory in listing.every_memory(db):
        find = partial(
            forgotten.find, scope_names=names(memory.scope_id, memory.session_id), time=memory.time
        )
        labels = [memory.key or "", *memory.tags]
        if (
            forgotten.covers_memory(memory.uid)
            or any(find(memory.text))
            or any(find("\n".join(labels)))
            or (memory.id in derived and _rests_on_erased(db, memory, plan))
        ):
            plan.memories[memory.id] = memory
        elif memory.session_id in touched_sessions or any(find(memory.situation)):
            plan.situations.add(memory.id)  # it may be a piece of the erased text
    return plan


def purge(db: Connection, plan: Plan) -> None:
    items.delete(db, plan.memories)
    for id in plan.situations:
        memories.update(db, id, situation="")
    for stored, left in plan.messages.values():
        if left:
            messages.rewrite(db, stored, left)
        else:
            for id in memories.derived_from(db, [stored.id]):
                memories.drop_source(db, id, stored.id)
            messages.delete(db, stored)
    for id in {stored.session for stored, _ in plan.messages.values()}:
        if (session := sessions.get(db, id)) and not messages.latest(db, id, 1):
            injections.drop_session(db, session.uid)
            sessions.drop_empty(db, [id])
    meta.start_epoch(db)


def _rests_on_erased(db: Connection, memory: Memory, plan: Plan) -> bool:
    """A memory from another sentence of the same message stays; so does one said elsewhere too."""
    if memory.type == "summary":
        return True
    words = set(terms(memory.text))
    for source in memories.sources_of(db, memory.id):
        if source not in plan.messages:
            return False
        stored, left = plan.messages[source]
        gone = removed_part(stored.message.text, left)
        if len(words.intersection(terms(left))) > len(words.intersection(terms(gone))):
            return False
    return True
