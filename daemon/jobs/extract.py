"""Find the memories in a message, oldest first, so that changes are met in their order."""

from collections.abc import Iterable
from dataclasses import replace

from ...tasks.extract import extract
from ...tasks.records import Statement
from ..capture.intake import admitted
from ..memories.saving import Judged, judge, keep, uid_for
from ..server.state import State
from ..store import items, messages, scopes, sessions

CONTEXT_MESSAGES = 6


def due(state: State, limit: int, since: float = float("-inf")) -> list[int]:
    with state.database.read() as db:
        return messages.to_extract(db, since, limit) if state.models.embedder else []


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        stored, embedder = messages.get(db, id), state.models.embedder
        if stored is None or stored.extracted or embedder is None:
            return
        before = [one.message for one in messages.preceding(db, stored, CONTEXT_MESSAGES)]
    statements = extract(stored.message, before, embedder, embedder.name)
    judged = judge_all(state, stored, statements, stored.message.role)
    with state.database.write(bookkeeping=not judged) as db:
        for uid, one in judged.items():
            keep(db, one, uid, id)
        messages.set_extracted(db, id)


def judge_all(
    state: State, source: messages.Stored, statements: Iterable[Statement], origin: str
) -> dict[str, Judged]:
    """Those of a message's statements that may be stored, by their uids."""
    judged, said = {}, source.message
    for statement in statements:
        everywhere = statement.everywhere and said.role == "user"
        scope = scopes.GLOBAL if everywhere else source.scope
        place = items.Place(scope, source.session, source.turn, said.time)
        with state.database.read() as db:
            session = sessions.get(db, source.session)
            text = admitted(state, db, statement.text, place)
        if session and text:
            uid = uid_for(session.uid, said.id, text)
            if not state.tombstones.covers_memory(uid):
                clean = replace(statement, text=text)
                judged[uid] = judge(state, clean, place, origin, state.models.embedder)
    return judged
