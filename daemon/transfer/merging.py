"""How each record of an export joins what is already stored."""

from collections import Counter, defaultdict

from ...tasks.records import Message, Statement
from ..capture.admission import Admission
from ..capture.intake import add_message
from ..memories.saving import uid_for
from ..store import actions, carrying, items, memories, messages, scopes, sessions, statistics
from ..store.database import Connection
from ..store.items import Memory
from .exporting import versions
from .format import ActionRecord, MemoryRecord, MessageRecord, Record, SessionRecord
from .rows import add_action, add_quotes, ensure_part, message_named, position_of, seconds, standing
from .survey import Survey


class Merge:
    def __init__(self, admission: Admission, survey: Survey) -> None:
        self.added: Counter[str] = Counter()
        self._admission, self._ignore = admission, admission.settings.ignore()
        self._survey = survey
        self._sessions: dict[str, dict[str, SessionRecord]] = {}  # each part, by its scope
        self._new_sessions: set[str] = set()
        self._altered_sessions: set[str] = set()  # something of theirs may not be stored here
        self._messages: list[int] = []
        # The memories that wait for their successor, by its uid, and the column that links them.
        self._unlinked: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._was_in_use: dict[int, bool] = {}

    def add(self, db: Connection, record: Record) -> None:
        match record:
            case SessionRecord() if not self._ignore.hides(record.cwd, record.id):
                self._sessions.setdefault(record.id, {})[record.scope] = record
                if sessions.find(db, record.id) is None:
                    self._new_sessions.add(record.id)
            case MessageRecord():
                self._add_message(db, record)
            case ActionRecord():
                self._add_action(db, record)
            case MemoryRecord():
                self._add_memory(db, record)

    def finish(self, db: Connection) -> None:
        whole = self._new_sessions - self._altered_sessions  # their summaries came with them
        for uid, theirs in self._sessions.items():
            by_scope = {self._scope(db, name): part for name, part in theirs.items()}
            for part in (ours := sessions.parts(db, uid)):
                if uid in whole and part.scope in by_scope:
                    turn = by_scope[part.scope].unsummarized_from
                    sessions.set_unsummarized_from(db, part.id, turn)
            sessions.drop_empty(db, [part.id for part in ours])
        for kind, version in versions(db).items():
            if self._survey.header.derived.get(kind, 0) < version:
                carrying.derive_again(db, kind, self._messages)

    def note(self) -> str:
        names = (name for parts in self._sessions.values() for name in parts)
        if not any(name.startswith("project:/") for name in names):
            return ""
        return "A project with no git remote goes by its path, and matches only the same path."

    def _scope(self, db: Connection, name: str) -> int:
        id = scopes.ensure_current(db, name)
        if id not in self._was_in_use:
            self._was_in_use[id] = statistics.holds_anything(db, (id,))
        return id

    def _session(self, db: Connection, uid: str, scope: str | None) -> sessions.Stored | None:
        parts = self._sessions.get(uid, {})
        theirs = parts.get(scope) if scope else next(iter(parts.values()), None)
        if theirs is None:
            return None
        return ensure_part(self._admission, db, theirs, self._scope(db, theirs.scope))

    def _add_message(self, db: Connection, record: MessageRecord) -> None:
        if (ours := message_named(db, record.session, record.id)) is None and (
            session := self._session(db, record.session, record.scope)
        ):
            time = record.time.timestamp()
            said = Message(record.id, record.role, record.text, time, record.kind, record.author)
            if id := add_message(self._admission, db, session, said, record.turn):
                messages.set_extracted(db, id, record.extracted)
                self.added["messages"] += 1
                ours = messages.get(db, id)
        if ours:
            was_shown = (record.session, record.id) in self._survey.refined
            carrying.set_refined(db, ours.id, max(record.refined, was_shown))
            self._messages.append(ours.id)
        if not (ours and ours.message.text == record.text):
            self._altered_sessions.add(record.session)

    def _add_action(self, db: Connection, record: ActionRecord) -> None:
        if self._admission.tombstones.covers_message(record.id) or actions.with_uid(db, record.id):
            return
        if session := self._session(db, record.session, record.scope):
            add_action(self._admission, db, session, record)

    def _add_memory(self, db: Connection, record: MemoryRecord) -> None:
        sources = [one for source in record.sources if (one := message_named(db, *source))]
        altered = any(session in self._altered_sessions for session, _ in record.sources)
        was_saved = record.was_saved and self._survey.header.version > 1  # 1 names no session
        position = position_of(
            db, record, self._scope(db, record.scope), [] if was_saved else sources
        )

        def clean(text: str | None) -> str | None:
            return self._admission.of(db, text or "", position)

        text, key = clean(record.text), clean(record.key)
        if not text or (record.key and not key):
            return
        if self._admission.tombstones.covers_memory(record.uid):
            return
        is_unfounded = not sources if record.sources else record.session and not position.session
        if record.origin != "manual" and (is_unfounded or (altered and record.type == "summary")):
            return
        tags = tuple(filter(None, map(clean, record.tags)))
        columns = standing(record) | {
            "edited": self._is_edited(record),
            "former_text": clean(record.former_text),
        }
        is_outdated = columns["edited"] or record.status == "superseded"
        columns |= {"traced": not is_outdated, "retold": False}
        if (ours := items.get_memory(db, memories.find(db, record.uid))) is None:
            situation = "" if altered else clean(record.situation) or ""
            statement = Statement(text, record.type, tags=tags, situation=situation)
            said = [one.id for one in sources]
            id = memories.add(db, record.uid, statement, position, record.origin, said)
            columns |= {"message": None} if was_saved else {}
            # Two stores may each hold one side of a change.
            columns["compared"] = not self._was_in_use[position.scope] or record.type == "summary"
            columns |= {"wording": int(record.wording, 16)} if record.wording else {}
            memories.update(db, id, **columns, **({"key": key} if key else {}))
            self.added["memories"] += 1
        elif _takes_over(record, ours):
            memories.update(db, id := ours.id, text=text, type=record.type, tags=tags, **columns)
            if ours.scope_id != position.scope:
                memories.move(db, id, position.scope)
        elif _tells_of_a_change(db, record, ours):
            memories.update(db, id := ours.id, status="superseded", traced=False)
        else:
            return self._link_predecessors(db, record.uid, ours.id)
        add_quotes(db, id, record)
        self._link(db, id, record)

    def _is_edited(self, record: MemoryRecord) -> bool:
        """Version 1 does not say, but an extracted memory's uid was made from its first text."""
        if self._survey.header.version > 1 or record.origin != "manual":
            return record.edited
        uids = {uid_for(*source, record.text) for source in record.sources}
        return bool(uids) and record.uid not in uids and record.changed is not None

    def _link(self, db: Connection, id: int, record: MemoryRecord) -> None:
        """As soon as both memories are there, so that an interruption loses no link."""
        for column in ("superseded_by", "once_superseded_by"):
            if uid := getattr(record, column):
                self._unlinked[uid].append((id, column))
                if successor := memories.find(db, uid):
                    self._link_predecessors(db, uid, successor)
        self._link_predecessors(db, record.uid, id)

    def _link_predecessors(self, db: Connection, uid: str, successor: int) -> None:
        for id, column in self._unlinked.pop(uid, []):
            memories.update(db, id, **{column: successor}, traced=False)


def _takes_over(record: MemoryRecord, ours: Memory) -> bool:
    """A person's later change does, and so does an LLM's summary over a local one."""
    is_local_summary = ours.type == "summary" and ours.origin == "assistant" and not ours.is_curated
    is_later = (seconds(record.changed) or 0) > ours.changed + 0.001
    return is_later or (is_local_summary and record.origin == "llm")


def _tells_of_a_change(db: Connection, record: MemoryRecord, ours: Memory) -> bool:
    """One that we do not know of, or whose link an interrupted import did not get to."""
    status, successor = memories.own_status(db, ours.id)
    return (
        record.status == "superseded"
        and ours.changed <= (seconds(record.changed) or 0) + 0.001
        and (status == "active" or (status == "superseded" and successor is None))
    )
