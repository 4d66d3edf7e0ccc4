"""Look for changes between the others and a memory that was imported, came through the linked
folder, was reworded, or was stored with no model."""

from collections.abc import Callable
from dataclasses import dataclass

from ...tasks.records import Statement, Verdict
from ..index.models import Models
from ..memories.saving import Comparer, apply_changes
from ..store import items, memories, sharing
from ..store.database import Connection, Database
from ..store.items import Memory
from ..store.sharing import Origin, key_of


@dataclass(frozen=True)
class Compare:
    database: Database
    models: Models
    compare: Comparer

    def due(self, limit: int) -> list[int]:
        is_ready = self.models.embedder and self.models.classifier
        with self.database.read() as db:
            return memories.to_compare(db, limit) if is_ready else []

    def run(self, id: int) -> None:
        with self.database.read() as db:
            if (memory := items.get_memory(db, id)) is None:
                return
        verdict = self._verdict(memory) if memory.status == "active" else Verdict()
        with self.database.write() as db:
            apply_changes(db, id, verdict)
            memories.update(db, id, compared=True)
            sharing.set_compared(db, key_of("memory", memory.uid))

    def _verdict(self, memory: Memory) -> Verdict:
        with self.database.read() as db:
            if _origin(db, memory) != Origin.JUST_ARRIVED:
                return self._among(db, memory, lambda _: True)
            # Its own machine has judged it beside all that it knew.
            judged = set(memories.chain(db, memory.id))
            verdict = self._among(
                db, memory, lambda one: one.id not in judged and _origin(db, one) == Origin.HERE
            )
            twin = items.get_memory(db, verdict.repeats)
        if twin is None or twin.status != "active":
            return verdict
        # It was said on both machines, which have to choose alike.
        is_kept = _weight(memory) > _weight(twin)
        return Verdict(replaces=(twin.id,)) if is_kept else Verdict(replaced_by=twin.id)

    def _among(self, db: Connection, memory: Memory, counts: Callable[[Memory], bool]) -> Verdict:
        if memory.key:
            holders = items.load_memories(db, memories.with_key(db, memory.scope_id, memory.key))
            newest, *older = (one.id for one in holders if one.id == memory.id or counts(one))
            is_newest = newest == memory.id
            return Verdict(replaces=tuple(older)) if is_newest else Verdict(replaced_by=newest)
        statement = Statement(memory.text, memory.type, suggested=memory.suggested)
        position = items.Position(memory.scope_id, memory.session_id, memory.turn, memory.last_said)
        return self.compare(statement, position, memory.origin, memory.id, counts).verdict


def _origin(db: Connection, memory: Memory) -> Origin:
    return sharing.origin_of(db, key_of("memory", memory.uid))


def _weight(memory: Memory) -> tuple[bool, bool, bool, float, str]:
    return memory.pinned, memory.is_curated, not memory.suggested, round(memory.time, 3), memory.uid
