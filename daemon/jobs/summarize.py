"""Summarize a conversation's next stretch of turns, in place of any earlier summary of it."""

import time
from dataclasses import replace

from ...tasks.records import Statement
from ...tasks.summarize import summarize
from ..capture.intake import admitted
from ..memories.saving import uid_for
from ..server.state import State
from ..store import entries, items, memories, messages, sessions
from ..store.database import Connection
from ..store.sessions import STRETCH


def quiet_since(state: State) -> float:
    return time.time() - state.config.quiet_minutes * 60


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        # A summary names the decisions, and extracting those takes the model.
        return sessions.to_summarize(db, quiet_since(state), limit) if state.models.embedder else []


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        session = sessions.get(db, id)
        if session is None or session.unsummarized_from is None:
            return
        first = session.unsummarized_from // STRETCH * STRETCH
        stretch = messages.in_turns(db, id, first, first + STRETCH - 1)
        found = entries.load(db, memories.derived_from(db, (one.id for one in stretch)))
    ids = {one.id for one in found}  # what was changed within the stretch is left out
    said = [
        Statement(one.text, one.memory.type, one.memory.importance, one.memory.confidence)
        for one in found
        if one.memory and one.type != "summary" and one.superseded_by not in ids
    ]
    summary = summarize([one.message for one in stretch], said) if stretch else None
    with state.database.write() as db:
        put_summary(state, db, uid_for(session.uid, f"summary {first}"), stretch, summary)
        rest = first + STRETCH
        sessions.set_unsummarized_from(db, id, rest if rest <= session.last_turn else None)


def put_summary(
    state: State,
    db: Connection,
    uid: str,
    stretch: list[messages.Stored],
    summary: Statement | None,
    origin: str = "assistant",
) -> None:
    if (id := memories.find(db, uid)) and (earlier := entries.get(db, id)) and earlier.memory:
        if earlier.memory.origin == "manual" or earlier.memory.pinned:
            return
        items.delete(db, [id])
    if summary is None or state.tombstones.covers_memory(uid):
        return
    last = stretch[-1]
    place = items.Place(last.scope, last.session, last.turn, last.message.time)
    if text := admitted(state, db, summary.text, place):
        sources = [one.id for one in stretch]
        memories.retrace(
            db, memories.add(db, uid, replace(summary, text=text), place, origin, sources)
        )
