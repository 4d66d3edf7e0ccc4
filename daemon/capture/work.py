"""How tool calls get into the record of the work."""

from dataclasses import replace

from ...tasks.admit import sanitize
from ...tasks.records import Action, Outcome
from ..store import actions, sessions
from ..store.database import Connection
from ..store.items import Position
from .admission import Admission

LONGEST_TEXT = 300


def add_action(
    admission: Admission, db: Connection, session: sessions.Stored, action: Action
) -> None:
    uid, position = sanitize(action.id), Position(session.scope, session.id, 0, action.time)
    if not admission.tombstones.covers_message(uid) and (
        target := admission.of(db, action.target, position)
    ):
        actions.add(db, session.id, replace(action, id=uid, target=target[:LONGEST_TEXT]))


def add_outcome(
    admission: Admission, db: Connection, session: sessions.Stored, outcome: Outcome
) -> None:
    if (time := actions.time_of(db, uid := sanitize(outcome.id))) is not None:
        position = Position(session.scope, session.id, 0, time)
        output = admission.of(db, outcome.output, position) if outcome.failed else None
        actions.set_outcome(db, uid, outcome.failed, (output or "")[-LONGEST_TEXT:])
