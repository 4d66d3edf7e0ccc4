"""How each record of an export joins what is already stored."""

from collections import Counter
from datetime import datetime
from typing import Any

from ...tasks.records import Message, Session, Statement
from ..capture.admission import Admission
from ..capture.intake import add_message
from ..store import items, memories, messages, scopes, sessions, statistics
from ..store.database import Connection
from .format import MemoryRecord, MessageRecord, Record, SessionRecord


class Merge:
    def __init__(self, admission: Admission) -> None:
        self.added: Counter[str] = Counter()
        self._admission, self._ignore = admission, admission.settings.ignore()
        self._sessions: dict[str, SessionRecord] = {}
        self._new_sessions: set[str] = set()
        self._altered_sessions: set[str] = set()  # something of theirs may not be stored here
        self._successors: dict[int, str] = {}
        self._was_in_use: dict[int, bool] = {}

    def add(self, db: Connection, record: Record) -> None:
        if isinstance(record, SessionRecord):
            if not self._ignore.hides(record.cwd, record.id):
                self._sessions[record.id] = record
                if sessions.find(db, record.id) is None:
                    self._new_sessions.add(record.id)
        elif isinstance(record, MessageRecord):
            self._add_message(db, record)
        elif isinstance(record, MemoryRecord):
            self._add_memory(db, record)

    def finish(self, db: Connection) -> None:
        for id, uid in self._successors.items():
            memories.update(db, id, superseded_by=memories.find(db, uid), traced=False)
        stored = [one for uid in self._sessions if (one := sessions.find(db, uid))]
        whole = self._new_sessions - self._altered_sessions  # their summaries came with them
        for session in (one for one in stored if one.uid in whole):
            theirs = self._sessions[session.uid]
            sessions.set_unsummarized_from(db, session.id, theirs.unsummarized_from)
        sessions.drop_empty(db, [session.id for session in stored])

    def note(self) -> str:
        by_path = {
            one.scope for one in self._sessions.values() if one.scope.startswith("project:/")
        }
        if not by_path:
            return ""
        return "A project with no git remote goes by its path, and matches only the same path."

    def _scope(self, db: Connection, name: str) -> int:
        id = scopes.ensure_current(db, name)
        if id not in self._was_in_use:
            self._was_in_use[id] = statistics.holds_anything(db, (id,))
        return id

    def _add_message(self, db: Connection, record: MessageRecord) -> None:
        if (theirs := self._sessions.get(record.session)) is None:
            return
        session = sessions.ensure(
            db, Session(theirs.id, theirs.client, theirs.cwd), self._scope(db, theirs.scope)
        )
        if (id := _message_id(db, record.session, record.id)) is None:
            said = Message(
                record.id, record.role, record.text, record.time.timestamp(), record.kind
            )
            if id := add_message(self._admission, db, session, said, record.turn):
                messages.set_extracted(db, id, record.extracted)
                self.added["messages"] += 1
        if not (id and (kept := messages.get(db, id)) and kept.message.text == record.text):
            self._altered_sessions.add(record.session)

    def _add_memory(self, db: Connection, record: MemoryRecord) -> None:
        scope, time = self._scope(db, record.scope), record.time.timestamp()
        sources = list(filter(None, (_message_id(db, *source) for source in record.sources)))
        altered = any(session in self._altered_sessions for session, _ in record.sources)
        first = messages.get(db, sources[0]) if sources else None
        position = items.Position(
            scope, first.session if first else None, first.turn if first else 0, time
        )

        def clean(text: str | None) -> str | None:
            return self._admission.of(db, text or "", position)

        text, key = clean(record.text), clean(record.key)
        if (
            not text
            or (record.key and not key)
            or self._admission.tombstones.covers_memory(record.uid)
        ):
            return
        if (
            record.sources
            and record.origin != "manual"
            and (not sources or (altered and record.type == "summary"))
        ):
            return
        tags = tuple(filter(None, map(clean, record.tags)))
        if id := memories.find(db, record.uid):
            (ours,) = items.load_memories(db, [id])
            newer_edit = (_seconds(record.changed) or 0) > ours.changed + 0.001
            since_changed = ours.changed <= (_seconds(record.changed) or 0) + 0.001
            if newer_edit:
                memories.update(db, id, text=text, type=record.type, tags=tags, **_standing(record))
            elif since_changed and record.status == "superseded" and ours.status == "active":
                memories.update(db, id, status="superseded")
            else:
                return
        else:
            situation = "" if altered else clean(record.situation) or ""
            statement = Statement(text, record.type, tags=tags, situation=situation)
            id = memories.add(db, record.uid, statement, position, record.origin, sources)
            # Two stores may each hold one side of a change.
            compared = not self._was_in_use[scope] or record.type == "summary"
            memories.update(
                db, id, compared=compared, **({"key": key} if key else {}), **_standing(record)
            )
            self.added["memories"] += 1
        if record.superseded_by:
            self._successors[id] = record.superseded_by


def _standing(record: MemoryRecord) -> dict[str, Any]:
    plain = {"status", "origin", "importance", "confidence", "pinned", "times_said", "access_count"}
    return record.model_dump(include=plain) | {
        "superseded_by": None,
        "last_said": _seconds(record.last_said or record.time),
        "last_used": _seconds(record.last_used or record.time),
        "changed": _seconds(record.changed) or 0,
        "expires": _seconds(record.expires),
    }


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None


def _message_id(db: Connection, session: str, uid: str) -> int | None:
    ours = sessions.find(db, session)
    return next(
        (one.id for one in messages.with_uid(db, uid) if ours and one.session == ours.id), None
    )
