"""An erasure, in the order that survives a crash: record it, delete the rows, scrub the files."""

from collections.abc import Collection
from itertools import islice

from ...tasks.text.terms import clear_cache
from ..server.state import State
from ..store import meta
from ..store.tombstones import Forgotten, Tombstone
from .purge import Plan, plan_purge, purge


def erase(state: State, tombstones: Collection[Tombstone], plan: Plan) -> None:
    """Carry out a plan that was made while holding `state.changing`, which is still held."""
    # Summaries are not named: they are written anew from what is left.
    named = [
        Tombstone.for_id("memory", entry.memory.uid)
        for entry in plan.memories.values()
        if entry.memory and entry.type != "summary"
    ]
    state.tombstones.add(dict.fromkeys([*tombstones, *named]))
    _carry_out(state, plan)


def finish_erasure(state: State) -> None:
    """Carry out the tombstones that the database has not seen to the end."""
    with state.database.read() as db:
        done = meta.get(db, "tombstones_done", 0)
        if done == state.tombstones.count:
            return
        plan = plan_purge(db, Forgotten(islice(state.tombstones.read(), done, None)))
    _carry_out(state, plan)


def _carry_out(state: State, plan: Plan) -> None:
    with state.database.write(durable=True) as db:
        purge(db, plan)
    state.shelves.clear()
    state.results.clear()
    clear_cache()
    state.backups.drop_all()  # before the vacuum, which needs the room
    state.database.compact()
    with state.database.write(durable=True) as db:
        meta.put(db, "tombstones_done", state.tombstones.count)
    state.backups.make(state.database, state.config.backups)
