"""Mark the passages and summaries that state a choice which has since been changed."""

from ...tasks.change import states_choice
from ...tasks.text.terms import terms
from ..index.neighbours import mentions
from ..server.state import State
from ..store import entries, memories
from ..store.database import Connection
from ..store.entries import Entry


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        return memories.to_trace(db, limit)


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        old = entries.get(db, id)
        new = entries.get(db, old.superseded_by) if old and old.superseded_by else None
        stating = _stating(state, db, old, new) if old and new else []
    with state.database.write() as db:
        memories.mark_as_stating(db, stating, id)
        memories.update(db, id, traced=True)


def _stating(state: State, db: Connection, old: Entry, new: Entry) -> list[int]:
    sources = memories.sources_of(db, old.id)
    own = [id for message in sources for id in entries.passages_of(db, message)]
    own += memories.derived_from(db, sources)
    words = set(terms(old.text))
    return [
        entry.id
        for entry in entries.load(db, [*own, *mentions(state, db, old.scope_id, old.text)])
        if entry.type in ("passage", "summary")
        and entry.time <= new.time
        and entry.message_id != new.message_id
        and (
            (entry.id in own and 2 * len(words.intersection(terms(entry.text))) > len(words))
            or states_choice(entry.text, old.text, new.text)
        )
    ]
