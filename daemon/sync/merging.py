"""How another machine's entries join our rows. Each is safe to meet twice, and in any order."""

from collections.abc import Iterable

from ...tasks.records import Message
from ..capture.admission import Admission
from ..memories.deriving import scrub_if_secret, withdraw
from ..store import (
    carrying,
    erasing,
    items,
    memories,
    messages,
    moves,
    scopes,
    sessions,
    sharing,
)
from ..store.items import Position
from ..store.sharing import NOWHERE, SEPARATOR, Origin, Version, is_forgotten, key_of
from ..transfer.format import ActionRecord, MemoryRecord, MessageRecord, SessionRecord
from ..transfer.rows import add_action, ensure_part, message_named
from .format import Entry, ProjectRecord
from .memories import mend, put_memory
from .revisions import GROUPS, NEVER, ahead, checksums
from .rows import LocalRows, NotShared


class Merge:
    """Of one parcel, within one transaction."""

    def __init__(self, rows: LocalRows, admission: Admission, parcel: int, patient: bool) -> None:
        """While `patient`, a conversation is put together in its own order."""
        self._rows, self._admission, self._db = rows, admission, rows.db
        self._parcel, self._patient = parcel, patient
        self._parts: set[int] = set()
        self._linked: list[int] = []
        self.changes = 0

    def take(self, entries: Iterable[Entry]) -> bool:
        """False if some wait for what another parcel holds."""
        # Deletions come last, when what referred to their rows no longer does.
        waiting, before = sorted(entries, key=lambda entry: entry.record is None), -1
        while waiting and self.changes > before:
            before = self.changes
            waiting = [entry for entry in waiting if not self._take(entry)]
        for id in self._linked:
            mend(self._db, id)
        sessions.drop_empty(self._db, list(self._parts))
        return not waiting

    def _take(self, entry: Entry) -> bool:
        db, key = self._db, entry.key
        if entry.kind == "forgotten":
            sharing.put(db, key, Version(1, parcel=self._parcel))
            return True
        if sharing.untouch(db, key):  # our own change is noted first, or it would be lost
            self._rows.entry(key)
        known = sharing.version(db, key) or Version()
        if not entry.life:
            return self._refuse(key)
        if entry.life < known.life:
            return True
        if entry.life == known.life and not ahead(entry.revisions, known.revisions):
            if entry.revisions == known.revisions:
                sharing.set_parcel(db, [key], self._parcel)
            return True
        try:
            ours = self._rows.read(key)
            self._check_not_kept_out(entry)
        except NotShared:
            return self._refuse(key)
        if entry.record is None:
            return self._delete(entry, known)
        may_move = not ours or entry.kind == "memory"  # to a conversation that is yet to come
        if self._patient and may_move and not all(map(self._is_settled, entry.after)):
            return False
        if entry.life > known.life and not self._is_curated(key):
            known = Version(origin=known.origin)
        known = known if ours else known._replace(origin=Origin.ELSEWHERE)
        if isinstance(entry.record, MemoryRecord):
            return self._take_memory(entry, entry.record, known, is_new=not ours)
        if not self._put(entry):
            is_early = entry.kind == "action" and not self._has_spoken(entry.session)
            return not (is_early and self._patient) and self._refuse(key)
        self._note(entry, known, set(entry.revisions))
        return True

    def _note(self, entry: Entry, known: Version, won: set[str]) -> Version:
        """Our row may hold less than the entry did, which is no change to tell the others of."""
        revisions = dict(known.revisions) | {group: entry.revisions[group] for group in won}
        sharing.untouch(self._db, entry.key)
        try:
            row = self._rows.read(entry.key)
        except NotShared:
            row = None
        parcel = None if ahead(revisions, entry.revisions) else self._parcel
        new = Version(
            entry.life, revisions, checksums(row.record) if row else {}, parcel, known.origin
        )
        sharing.put(self._db, entry.key, new)
        self.changes += 1
        return new

    def _refuse(self, key: str) -> bool:
        if sharing.version(self._db, key) is None:
            sharing.put(self._db, key, Version(parcel=NOWHERE))
            self.changes += 1
        return True

    def _check_not_kept_out(self, entry: Entry) -> None:
        kept_out, record, session = self._rows.kept_out, entry.record, entry.session
        if session and kept_out.covers_session(session.scope, session.cwd, session.id):
            raise NotShared
        if isinstance(record, MemoryRecord) and (
            kept_out.covers_scope(record.scope) or kept_out.hides_project(record.scope)
        ):
            raise NotShared
        if isinstance(record, ProjectRecord) and any(
            map(kept_out.covers_scope, (record.name, record.into))
        ):
            raise NotShared

    def _is_settled(self, key: str) -> bool:
        """It has arrived, or never will."""
        known = sharing.version(self._db, key)
        return known is not None or is_forgotten(self._rows.forgotten, key)

    def _is_awaited(self, key: str) -> bool:
        """It is not here, and was neither refused nor forgotten. Whoever still refers to a
        deleted row will either make it again or take the reference back."""
        if sharing.untouch(self._db, key):
            self._rows.entry(key)
        known = sharing.version(self._db, key)
        return not self._is_settled(key) or bool(known and known.life and not known.life % 2)

    def _is_curated(self, key: str) -> bool:
        kind, _, uid = key.partition(SEPARATOR)
        memory = kind == "memory" and items.get_memory(self._db, memories.find(self._db, uid))
        return bool(memory and memory.is_curated)

    def _delete(self, entry: Entry, known: Version) -> bool:
        db, (kind, *ids) = self._db, entry.key.split(SEPARATOR)
        if self._is_curated(entry.key):  # only forgetting takes what a person has vouched for
            sharing.put(db, entry.key, known._replace(life=entry.life + 1, parcel=None))
            return True
        if kind == "memory":
            items.delete(db, [memories.find(db, ids[0]) or 0])
        elif kind == "action":
            erasing.delete_actions(db, ids)
        elif stored := message_named(db, *ids):
            withdraw(db, stored.id)
            messages.delete(db, stored)
            self._parts.add(stored.session)
        self._note(entry, Version(), set())
        return True

    def _put(self, entry: Entry) -> bool:
        """False if it may not be stored."""
        record, session = entry.record, entry.session
        if isinstance(record, MessageRecord) and session:
            return self._put_message(record, self._part(session))
        if isinstance(record, ActionRecord) and session:
            return self._has_spoken(session) and add_action(
                self._admission, self._db, self._part(session), record
            )
        return isinstance(record, ProjectRecord) and self._put_project(record, entry)

    def _has_spoken(self, session: SessionRecord | None) -> bool:
        """A conversation's part is kept only if it has a message."""
        return bool(session and messages.latest(self._db, self._part(session).id, 1))

    def _part(self, record: SessionRecord) -> sessions.Stored:
        scope = scopes.ensure_current(self._db, record.scope)
        part = ensure_part(self._admission, self._db, record, scope)
        self._parts.add(part.id)
        return part

    def _put_message(self, record: MessageRecord, part: sessions.Stored) -> bool:
        db, time = self._db, record.time.timestamp()
        if not (
            text := self._admission.of(db, record.text, Position(part.scope, part.id, 0, time))
        ):
            return False
        said = Message(record.id, record.role, text, time, record.kind, record.author)
        if (ours := message_named(db, record.session, record.id)) is None:
            id = messages.add(db, part, said, record.turn)
            messages.set_extracted(db, id)
        else:
            id = ours.id
            scrub_if_secret(db, ours.message.text)
            messages.rewrite(db, ours, text)
            carrying.set_message(db, id, record.turn, said)
            if ours.session != part.id and (moved := messages.get(db, id)):
                moves.move_message(db, moved, part)
                self._parts.add(ours.session)
        carrying.set_refined(db, id, record.refined)
        return True

    def _put_project(self, record: ProjectRecord, entry: Entry) -> bool:
        db, name = self._db, record.name
        into = name if record.into == name else scopes.latest_name(db, record.into)
        if into == name != record.into:  # each name was given up for the other
            other = sharing.version(db, key_of("project", record.into)) or Version()
            if entry.revisions.get("all", NEVER) < other.revisions.get("all", NEVER):
                return False
            into = record.into
        if scopes.find(db, name) and into != name:
            scopes.move(db, name, into)
        elif (went_to := scopes.latest_name(db, name)) not in (name, into) and into != name:
            sharing.touch_scope(db, scopes.ensure(db, went_to))  # so each row says where it is
        sharing.set_former_name(db, name, scopes.ensure(db, into), record.merged)
        return True

    def _take_memory(
        self, entry: Entry, record: MemoryRecord, known: Version, is_new: bool
    ) -> bool:
        db, won = self._db, ahead(entry.revisions, known.revisions) & GROUPS["memory"].keys()
        said = [*record.sources, *(quote[:2] for quote in record.quotes)]
        if (is_new or "sources" in won) and any(
            self._is_awaited(key_of("message", *one)) for one in said
        ):
            return False
        links = {record.superseded_by, record.once_superseded_by} - {None, record.uid}
        waits = "status" in won and any(
            self._is_awaited(key_of("memory", one)) for one in links if one
        )
        won -= {"status"} if waits else set()
        if not (won or is_new or entry.life > known.life):
            return False
        groups = set(GROUPS["memory"]) if is_new else won
        if (put := put_memory(self._admission, db, record, groups)) is None:
            return self._refuse(entry.key)
        origin = Origin.JUST_ARRIVED if is_new else known.origin
        new = self._note(entry, known._replace(origin=origin), won)
        if put.has_more_sources:  # which the others do have to be told
            theirs = {"sources": checksums(record)["sources"]}
            sharing.put(db, entry.key, new._replace(checksums={**new.checksums, **theirs}))
            sharing.touch(db, [entry.key])
        self._linked.append(put.id)
        return not waits
