"""Find what still states a choice that was changed, or a wording that was edited.

A passage is marked as superseded. A summary tells of more than that choice, so it is made again;
it is marked only if that cannot be done or has not helped.
"""

import time
from dataclasses import dataclass

from ...tasks.change import states_choice
from ...tasks.models.classifier import Classifier
from ...tasks.text.folding import fold
from ...tasks.text.terms import terms
from ..index.models import Models
from ..index.neighbours import mentions
from ..index.tables import Index
from ..memories.outdated import before_the_edit
from ..memories.quotes import quotes_of
from ..store import items, memories, messages, sessions
from ..store.database import Connection, Database
from ..store.items import Item, Memory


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
            memory, classifier = items.get_memory(db, id), self.models.classifier
            if memory is None or classifier is None:
                return
            changed = self._changed(db, memory, classifier)
            corrected = self._corrected(db, memory, classifier)
            marked = items.load(db, memories.marked_by(db, id))
        # An edit back to what was said makes that true again.
        right = [one.id for one in marked if fold(memory.text).rstrip(".。") in fold(one.text)]
        with self.database.write() as db:
            is_retold = memories.is_retold(db, id)
            memories.mark_as_stating(db, _to_mark(db, changed, is_retold), id)
            memories.mark_as_corrected(db, _to_mark(db, corrected, is_retold), id)
            memories.unmark_corrected(db, right, id)
            memories.update(db, id, traced=True, retold=True)
            if not memories.marked_by(db, id):  # nothing else holds those words, so nor should we
                memories.update(db, id, former_text=None)

    def _changed(self, db: Connection, old: Memory, classifier: Classifier) -> list[Item]:
        if old.status != "superseded" or old.type == "summary":
            return []
        own = _own_passages(db, old)
        if (new := items.get_memory(db, old.superseded_by)) is None:  # it was forgotten
            return own
        found = own + self._stating(db, old, old.text, new, classifier)
        return [one for one in found if one.type == "summary" or one.message_id != new.message_id]

    def _corrected(self, db: Connection, memory: Memory, classifier: Classifier) -> list[Item]:
        if memory.type == "summary" or not memories.is_edited(db, memory.id):
            return []
        found = _own_passages(db, memory)
        for old in before_the_edit(db, memory):
            found += self._stating(db, memory, old, memory, classifier)
        return [item for item in found if fold(memory.text).rstrip(".。") not in fold(item.text)]

    def _stating(
        self, db: Connection, memory: Memory, old: str, new: Memory, classifier: Classifier
    ) -> list[Item]:
        summaries = memories.derived_from(db, memories.sources_of(db, memory.id))
        ids = dict.fromkeys([*summaries, *mentions(self.index, db, memory.scope_id, old)])
        until = new.last_said if new is memory else new.time
        return [
            item
            for item in items.load(db, list(ids))
            if item.type in ("passage", "summary")
            # What is dated in the future was said before the clock was set back.
            and not until < item.time <= time.time()
            and states_choice(item.text, old, new.text, classifier)
        ]


def _own_passages(db: Connection, memory: Memory) -> list[Item]:
    """Those that hold most of the words of one of its quotes."""
    found = []
    for quote in quotes_of(db, memory):
        words = set(terms(quote.text))
        passages = items.load(db, messages.passages_of(db, quote.message))
        found += [one for one in passages if fold(quote.text) in fold(one.text)] or [
            one for one in passages if 2 * len(words.intersection(terms(one.text))) > len(words)
        ]
    return found


def _to_mark(db: Connection, stating: list[Item], is_retold: bool) -> list[int]:
    """All but the summaries that are now queued to be made again, which is tried once."""
    marked = []
    for item in stating:
        is_kept = isinstance(item, Memory) and (item.is_curated or item.origin == "llm")
        if item.session_id and not is_retold:
            sessions.note_turn(db, item.session_id, item.turn, item.time)
        if item.type == "passage" or is_retold or is_kept:
            marked.append(item.id)
    return marked
