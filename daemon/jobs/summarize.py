"""Summarize a conversation's next stretch of turns, in place of any earlier summary of it."""

import time
from dataclasses import dataclass, replace

from ...client.config import Config
from ...tasks.records import Statement
from ...tasks.summarize import summarize
from ..capture.admission import Admission
from ..capture.settings import Settings
from ..index.models import Models
from ..memories.saving import uid_for
from ..memories.summaries import replace_summary
from ..store import items, memories, messages, sessions
from ..store.database import Connection, Database
from ..store.sessions import STRETCH


@dataclass(frozen=True)
class Summarize:
    database: Database
    settings: Settings
    admission: Admission
    models: Models

    def due(self, limit: int) -> list[int]:
        if self.models.classifier is None:  # a summary names the decisions, which takes the model
            return []
        with self.database.read() as db:
            return sessions.to_summarize(db, quiet_since(self.settings.config), limit)

    def run(self, id: int) -> None:
        with self.database.read() as db:
            session = sessions.get(db, id)
            if session is None or session.unsummarized_from is None:
                return
            first = session.unsummarized_from // STRETCH * STRETCH
            stretch = messages.in_turns(db, id, first, first + STRETCH - 1)
            found = items.load_memories(db, memories.derived_from(db, (one.id for one in stretch)))
            part = [each.id for each in sessions.parts(db, session.uid)].index(id)
        ids = {one.id for one in found}  # what was changed within the stretch is left out
        said = [
            Statement(one.text, one.type, one.importance, one.confidence)
            for one in found
            if one.type != "summary" and not one.suggested and one.superseded_by not in ids
        ]
        summary = summarize([one.message for one in stretch], said) if stretch else None
        uid = uid_for(session.uid, f"summary {first}" + f" of part {part}" * bool(part))
        with self.database.write() as db:
            put_summary(self.admission, db, uid, stretch, summary)
            rest = first + STRETCH
            sessions.set_unsummarized_from(db, id, rest if rest <= session.last_turn else None)


def quiet_since(config: Config) -> float:
    return time.time() - config.quiet_minutes * 60


def put_summary(
    admission: Admission,
    db: Connection,
    uid: str,
    stretch: list[messages.Stored],
    summary: Statement | None,
    origin: str = "assistant",
) -> None:
    if summary and not admission.tombstones.covers_memory(uid):
        text = admission.of(db, summary.text, stretch[-1].position)
        summary = replace(summary, text=text) if text else None
    else:
        summary = None
    replace_summary(db, uid, stretch, summary, origin)
