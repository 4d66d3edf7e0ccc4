"""Mark the passages and summaries that state a choice which has since been changed."""

from dataclasses import dataclass

from ...tasks.change import states_choice
from ...tasks.models.classifier import Classifier
from ...tasks.text.terms import terms
from ..index.models import Models
from ..index.neighbours import mentions
from ..index.tables import Index
from ..store import items, memories, messages
from ..store.database import Connection, Database
from ..store.items import Memory


@dataclass(frozen=True)
class Trace:
    database: Database
    index: Index
    models: Models

    def due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return memories.to_trace(db, limit) if self.models.classifier else []

    def run(self, id: int) -> None:
        with self.database.read() as db:
            old, classifier = items.get_memory(db, id), self.models.classifier
            new = items.get_memory(db, old.superseded_by) if old else None
            stating = self._stating(db, old, new, classifier) if old and new and classifier else []
        with self.database.write() as db:
            memories.mark_as_stating(db, stating, id)
            memories.update(db, id, traced=True)

    def _stating(
        self, db: Connection, old: Memory, new: Memory, classifier: Classifier
    ) -> list[int]:
        sources = memories.sources_of(db, old.id)
        own = [id for message in sources for id in messages.passages_of(db, message)]
        own += memories.derived_from(db, sources)
        words = set(terms(old.text))
        return [
            item.id
            for item in items.load(db, [*own, *mentions(self.index, db, old.scope_id, old.text)])
            if item.type in ("passage", "summary")
            and item.time <= new.time
            and item.message_id != new.message_id
            and (
                (item.id in own and 2 * len(words.intersection(terms(item.text))) > len(words))
                or states_choice(item.text, old.text, new.text, classifier)
            )
        ]
