"""Look for changes between the others and a memory that was imported, reworded, or stored with
no model."""

from dataclasses import dataclass

from ...tasks.records import Statement, Verdict
from ..index.models import Models
from ..memories.saving import Comparer, apply_changes
from ..store import items, memories
from ..store.database import Database
from ..store.items import Memory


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

    def _verdict(self, memory: Memory) -> Verdict:
        if memory.key:
            with self.database.read() as db:
                newest, *older = memories.with_key(db, memory.scope_id, memory.key)
            is_newest = newest == memory.id
            return Verdict(replaces=tuple(older)) if is_newest else Verdict(replaced_by=newest)
        statement = Statement(memory.text, memory.type, suggested=memory.suggested)
        position = items.Position(memory.scope_id, memory.session_id, memory.turn, memory.last_said)
        return self.compare(statement, position, memory.origin, memory.id).verdict
