"""Look for changes between the others and a memory that was imported, or stored with no model."""

from ...tasks.records import Statement, Verdict
from ..memories.saving import apply_changes, judge
from ..server.state import State
from ..store import entries, items, memories


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        return memories.to_compare(db, limit) if state.models.embedder else []


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        entry = entries.get(db, id)
    if entry is None or entry.memory is None:
        return
    verdict = Verdict()
    if entry.status == "active" and entry.memory.key:
        with state.database.read() as db:
            newest, *older = memories.with_key(db, entry.scope_id, entry.memory.key)
        verdict = Verdict(replaces=tuple(older)) if newest == id else Verdict(replaced_by=newest)
    elif entry.status == "active":
        statement = Statement(entry.text, entry.memory.type)
        place = items.Place(entry.scope_id, entry.session_id, entry.turn, entry.memory.last_said)
        verdict = judge(
            state, statement, place, entry.memory.origin, state.models.embedder, id
        ).verdict
    with state.database.write() as db:
        apply_changes(db, id, verdict)
        memories.update(db, id, compared=True)
