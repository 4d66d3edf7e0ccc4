"""Summarize a conversation's next stretch of turns, in place of any earlier summary of it."""

import time
from dataclasses import dataclass, replace

from ...client.config import Config
from ...tasks.records import Message, Statement
from ...tasks.summarize import summarize, without_choice
from ..capture.admission import Admission
from ..capture.settings import Settings
from ..index.models import Models
from ..memories.outdated import outdated_in
from ..memories.saving import uid_for
from ..memories.summaries import replace_summary
from ..store import actions, items, memories, messages, sessions
from ..store.database import Connection, Database
from ..store.sessions import STRETCH


@dataclass(frozen=True)
class Summarize:
    database: Database
    settings: Settings
    admission: Admission
    models: Models

    def due(self, limit: int) -> list[int]:
        if self.models.classifier is None:  # a summary must not just repeat what is extracted
            return []
        with self.database.read() as db:
            return sessions.to_summarize(db, quiet_since(self.settings.config), limit)

    def run(self, id: int) -> None:
        with self.database.read() as db:
            session = sessions.get(db, id)
            if session is None or session.unsummarized_from is None:
                return
            first = session.unsummarized_from // STRETCH * STRETCH
            last = first + STRETCH - 1
            turns = messages.in_turns(db, id, first - 1, last)
            # A prompt in a stretch's last turn is told with its answer, in the next.
            stretch = [one for one in turns if one.turn >= first or one.message.role == "user"]
            told = [one for one in stretch if one.turn < last or one.message.role != "user"]
            found = items.load_memories(db, memories.derived_from(db, (one.id for one in stretch)))
            part = [each.id for each in sessions.parts(db, session.uid)].index(id)
            changes = actions.times_of_changes(db, id)
            extracted = [one for one in found if one.type != "summary" and one.origin != "work"]
            said = _without_outdated(db, told)
        known = [Statement(one.text, one.type) for one in extracted if not one.suggested]
        summary = summarize(said, known, changes)
        uid = uid_for(session.uid, f"summary {first}" + f" of part {part}" * bool(part))
        with self.database.write() as db:
            _put_summary(self.admission, db, uid, stretch, summary)
            rest = first + STRETCH
            sessions.set_unsummarized_from(db, id, rest if rest <= session.last_turn else None)


def _without_outdated(db: Connection, stretch: list[messages.Stored]) -> list[Message]:
    said = [one.message for one in stretch]
    for old, until in outdated_in(db, [one.id for one in stretch]):
        said = [without_choice(one, old) if one.time < until else one for one in said]
    return said


def quiet_since(config: Config) -> float:
    return time.time() - config.quiet_minutes * 60


def _put_summary(
    admission: Admission,
    db: Connection,
    uid: str,
    stretch: list[messages.Stored],
    summary: Statement | None,
) -> None:
    if summary and not admission.tombstones.covers_memory(uid):
        text = admission.of(db, summary.text, stretch[-1].position)
        summary = replace(summary, text=text) if text else None
    else:
        summary = None
    replace_summary(db, uid, stretch, summary)
