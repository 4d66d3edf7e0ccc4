"""Our rows as entries, each with a new revision if it has changed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ..store import actions, carrying, items, memories, messages, scopes, sessions, sharing
from ..store.database import Connection
from ..store.sharing import NOWHERE, SEPARATOR, Version, is_forgotten, key_of
from ..store.tombstones import Forgotten
from ..transfer.exporting import action_record, memory_record, message_record, session_record
from ..transfer.format import SessionRecord
from ..transfer.rows import message_named
from .format import Entry, ProjectRecord, Record
from .kept_out import KeptOut
from .revisions import NEVER, revised


class NotShared(Exception):
    """The row is not to leave this machine."""


class Row(NamedTuple):
    record: Record
    session: SessionRecord | None = None
    after: tuple[str, ...] = ()


@dataclass(frozen=True)
class LocalRows:
    """Within one transaction."""

    db: Connection
    kept_out: KeptOut
    forgotten: Forgotten

    def entry(self, key: str) -> Entry | None:
        """What there is to tell of a key, once its version has caught up with its row."""
        sharing.untouch(self.db, key)
        stored = sharing.version(self.db, key)
        known = stored or Version()
        if is_forgotten(self.forgotten, key):  # its tombstone says it all
            sharing.drop(self.db, key)
            return None
        if key.startswith("forgotten"):
            sharing.put(self.db, key, known._replace(life=1))
            return Entry(key=key, life=1)
        try:
            row = self.read(key)
        except NotShared:
            row, known = None, Version()
        if row is None and not known.life:
            sharing.set_parcel(self.db, [key], NOWHERE)
            return None
        if row is None:
            new = Version(known.life + 1) if known.life % 2 else known
        else:
            new = self._revised(known, row.record)
        if new != stored:
            sharing.put(self.db, key, new)
        return Entry(
            key=key, life=new.life, revisions=dict(new.revisions), **(row._asdict() if row else {})
        )

    def read(self, key: str) -> Row | None:
        kind, *ids = key.split(SEPARATOR)
        readers: dict[str, Callable[..., Row | None]] = {
            "project": self._project,
            "message": self._message,
            "action": self._action,
            "memory": self._memory,
        }
        try:
            return readers[kind](*ids)
        except (ValueError, OverflowError) as error:  # such as a time that no calendar has
            raise NotShared from error

    def _revised(self, known: Version, record: Record) -> Version:
        new = revised(known, record, time.time())
        if new is known or not isinstance(record, ProjectRecord):
            return new
        # Taking back a former name comes after giving it up.
        other = sharing.version(self.db, key_of("project", record.into)) or Version()
        when, checksum = new.revisions["all"]
        when = max(when, other.revisions.get("all", NEVER)[0] + 1)
        return new._replace(revisions={"all": (when, checksum)})

    def _project(self, name: str) -> Row | None:
        if (found := sharing.former_name(self.db, name)) is None:
            return None
        if self.kept_out.covers_scope(name) or self.kept_out.hides_project(found[0]):
            raise NotShared
        return Row(ProjectRecord(name=name, into=found[0], merged=found[1]))

    def _message(self, session: str, uid: str) -> Row | None:
        if (stored := message_named(self.db, session, uid)) is None:
            return None
        part = self._part(stored.session)
        record = message_record(self.db, stored, part)
        # Extracting it, and showing it to an LLM, are for the machine that captured it.
        record.extracted, record.refined = True, max(1, record.refined)
        after = [one.message.id for one in messages.preceding(self.db, stored, 1)]
        keys = tuple(key_of("message", session, one) for one in after)
        return Row(record, session_record(self.db, part), keys)

    def _action(self, uid: str) -> Row | None:
        if (action := actions.with_uid(self.db, uid)) is None:
            return None
        part = self._part(action.session)
        record = action_record(carrying.actions_after(self.db, action.id - 1, 1)[0][2])
        keys = [key_of("message", part.uid, record.follows)] if record.follows else []
        if before := carrying.action_before(self.db, part.id, action.id):
            keys.append(key_of("action", before))
        return Row(record, session_record(self.db, part), tuple(keys))

    def _memory(self, uid: str) -> Row | None:
        if (memory := items.get_memory(self.db, memories.find(self.db, uid))) is None:
            return None
        if self._keeps(memory):
            raise NotShared
        record = memory_record(self.db, memory)
        if record.status == "expired":  # each machine sees to that by its own clock
            record.status = "active"
        for link in ("superseded_by", "once_superseded_by"):
            other = items.get_memory(self.db, memories.find(self.db, getattr(record, link) or ""))
            if other and self._keeps(other):
                setattr(record, link, None)
        # In an order that is the same on every machine.
        said = {one: self._said(*one) for one in [*record.sources, *(q[:2] for q in record.quotes)]}
        places = {
            one: (stored.id != memory.message_id, stored.turn, stored.message.time, one)
            for one, stored in said.items()
            if stored
        }
        record.sources = sorted(places.keys() & record.sources, key=places.__getitem__)
        record.quotes = sorted(quote for quote in record.quotes if quote[:2] in places)
        if self._was_said_in_private(memory):
            record.session, record.situation = None, ""
        if not (record.session and memory.session_id) or record.session in dict(record.sources):
            return Row(record)
        first = messages.in_turns(self.db, memory.session_id, memory.turn, memory.turn)[:1]
        after = first or messages.latest(self.db, memory.session_id, 1)
        return Row(
            record, None, tuple(key_of("message", record.session, m.message.id) for m in after)
        )

    def _keeps(self, memory: items.Memory) -> bool:
        """What was said in a project that stays here does too, unless a person took it out."""
        if self.kept_out.covers_scope(memory.scope) or self.kept_out.hides_project(memory.scope):
            return True
        was_taken_out = memory.is_curated and memory.scope_id == scopes.GLOBAL
        return not was_taken_out and self._was_said_in_private(memory)

    def _was_said_in_private(self, memory: items.Memory) -> bool:
        part = sessions.get(self.db, memory.session_id or 0)
        return part is not None and self.kept_out.covers_part(part)

    def _said(self, session: str, uid: str) -> messages.Stored | None:
        stored = message_named(self.db, session, uid)
        part = stored and sessions.get(self.db, stored.session)
        return stored if part and not self.kept_out.covers_part(part) else None

    def _part(self, id: int) -> sessions.Stored:
        if (part := sessions.get(self.db, id)) is None or self.kept_out.covers_part(part):
            raise NotShared
        return part
