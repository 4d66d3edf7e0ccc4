"""OpenCode: ~/.local/share/opencode/opencode.db, a SQLite database whose rows change in place.

Nothing indexes the time of a change. So a step reads the rows added since the last, and looks again
at the latest ones and at those of conversations that were taken up again.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..records import Action, Chunk, Event, Message, Session, TakenBack
from .fields import Record, mapping, mappings, name, prose, seconds, string, strings
from .lines import MAX_LINE_BYTES, embedded, parse_line
from .reader import ActionKind, Reader, Source

FILE_NAME = re.compile(r"opencode(?:-[\w.-]+)?\.db")
STEP_ROWS = 100
WATCHED_ROWS = 200
MAX_EXPORT_BYTES = 64 << 20

_RESUMED, _ROWS_OF_RESUMED = 3, 30
# The same file holds the user's credentials.
_READABLE = {"sqlite_master", "session", "message", "part", "session_v2", "session_message"}
_TOOLS: dict[str, ActionKind] = {
    "bash": "command",
    "shell": "command",
    "read": "read",
    "edit": "change",
    "multiedit": "change",
    "write": "change",
}
_EXPORT = re.compile(rb'(?s)(?:\xef\xbb\xbf)?\s*\{\s*"(?:info|messages)".*?:\s*"(?:ses|msg|prt)_')
_UNTITLED = re.compile(r"New session - ")
_FORK = re.compile(r"\(fork #\d+\)$")
# `opencode run` quotes an argument that has a space. Version 2 leaves no other sign of it.
_ARGUMENT = re.compile(r'"((?=[^"]* )(?:\\"|[^"])*+)"')
_UNKNOWN = "It is not an OpenCode database that this release can read"


@dataclass(frozen=True)
class _Schema:
    sessions: str
    messages: str
    stamp: str  # changes whenever the message m does


_VERSION_1 = _Schema(
    "session",
    "message",
    "m.time_updated + (SELECT count(*) + total(time_updated) FROM part WHERE message_id = m.id)",
)
_VERSION_2 = _Schema("session_v2", "session_message", "m.time_updated")


@dataclass
class OpenCode(Reader):
    """Reads one message, with its parts as `content`."""

    client = "opencode"

    @staticmethod
    def recognises(record: Record) -> bool:
        return False  # the database is known by its name

    def read(self, record: Record) -> None:
        id, role = name(record.get("id")) or self.next_id(), record.get("role")
        parts = mappings(record.get("content"))
        texts = [part for part in parts if part.get("type") == "text"]
        said = [part for part in texts if not (part.get("synthetic") or part.get("ignored"))]
        self.recall([record.get("text"), *(part.get("text") for part in texts)])
        if role == "user":
            self._read_prompt(id, string(record.get("text")) or prose(said))
        elif role == "compaction" or record.get("summary") is True:
            if record.get("status") == "completed" or record.get("finish"):
                self.compact()
                self.recap(id, string(record.get("summary")) or prose(said))
        elif role == "assistant":
            calls = [part for part in parts if part.get("type") == "tool"]
            ended = mapping(record.get("time")).get("completed") or record.get("finish")
            if calls or (ended and not record.get("error")):
                self.say(id, "reply", prose(said))
            for call in calls:
                self._read_call(call)

    def _read_prompt(self, id: str, text: str) -> None:
        if argument := _ARGUMENT.fullmatch(text.rstrip()):
            self.author, text = "script", argument[1].replace('\\"', '"')
        self.say(id, "prompt", text)

    def _read_call(self, call: Record) -> None:
        id, tool = (
            self.call_id(call.get("callID") or call.get("id")),
            call.get("tool", call.get("name")),
        )
        state = mapping(call.get("state"))
        given, notes = mapping(state.get("input")), mapping(state.get("metadata"))
        output = string(state.get("output")) or prose(state.get("content"))
        self.recall(output)
        kind, completed = _TOOLS.get(string(tool)), state.get("status") == "completed"
        if kind == "command":
            self.act(id, kind, given.get("command"))
            if isinstance(code := notes.get("exit"), int) and state.get("status") != "running":
                self.end(id, output, failed=code != 0)
        elif completed and kind:
            self.act(id, kind, given.get("filePath") or given.get("path"))
        elif completed and tool in ("apply_patch", "patch"):
            self.patch(id, string(given.get("patchText")))
        elif completed and tool == "question" and isinstance(notes.get("answers"), list):
            asked = (string(each.get("question")) for each in mappings(given.get("questions")))
            self.answer(f"{id}#answer", zip(asked, map(prose, notes["answers"]), strict=False))


def is_export(start: bytes) -> bool:
    return bool(_EXPORT.match(start))


def read_export(path: Path) -> Iterator[tuple[Session, Event]]:
    """What `opencode export` prints: one conversation, under the ids that the database has."""
    status = path.stat()
    if status.st_size > MAX_EXPORT_BYTES:
        raise ValueError(f"{path} is larger than {MAX_EXPORT_BYTES >> 20} MiB, the most for one.")
    records, whole = parse_line(path.read_bytes())
    if not whole:
        raise ValueError(f"{path} is damaged or cut short. Export the conversation again.")
    source = Source(path, status.st_mtime)
    for export in records:
        session = mapping(export.get("info"))
        for message in [] if session.get("parentID") else mappings(export.get("messages")):
            record = mapping(message.get("info")) | {"content": message.get("parts")}
            reader = _reader_in(session, session.get("permission"), source)
            reader.note_time(mapping(record.get("time")).get("created"))
            reader.read(record)
            yield from reader.events


def _reader_in(session: Record, rules: object, source: Source) -> OpenCode:
    reader = OpenCode(name(session.get("id")), name(session.get("directory")) or None)
    # `opencode run` has nobody to put a question to.
    if any({"question", "deny"} <= set(strings(rule)) for rule in mappings(rules)):
        reader.author = "script"
    return reader.begin(source)


@dataclass
class _Position:
    """How far one schema's tables have been read."""

    updated: float | None = None  # the latest change of a session
    # The latest messages: the session and stamp of each, and the ids of what it gave.
    watched: dict[str, tuple[str, float, list[str]]] = field(default_factory=dict)
    heard: bool = False
    missed: bool = False


def read_database(path: Path, cursor: str | None) -> Chunk:
    """One bounded step, which can hold the events of many conversations and projects."""
    source = Source(path, path.stat().st_mtime)
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.row_factory, db.text_factory = sqlite3.Row, lambda raw: raw.decode(errors="replace")
            db.set_authorizer(_conversations_only)
            db.execute("BEGIN")
            return _read(db, source, json.loads(cursor or "{}"))
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_CANTOPEN", "SQLITE_IOERR")):
            raise OSError(f"{path}: {error}") from error
        return Chunk([], cursor or "{}", problem=f"{_UNKNOWN}: {error}.")


def _conversations_only(action: int, table: str | None, *_: str | None) -> int:
    allowed = action != sqlite3.SQLITE_READ or table in _READABLE
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _read(db: sqlite3.Connection, source: Source, saved: Record) -> Chunk:
    tables = {row["name"] for row in db.execute("SELECT name FROM sqlite_master")}
    schemas = [s for s in (_VERSION_1, _VERSION_2) if {s.sessions, s.messages} <= tables]
    steps = [
        _Step(db, source, schema, _Position(**saved.get(schema.messages, {})), schemas[-1])
        for schema in schemas
    ]
    events = [event for step in steps for event in step.events()]
    cursor = json.dumps({step.schema.messages: vars(step.at) for step in steps})
    more = any(step.more for step in steps)
    unread = any(step.at.missed for step in steps) and not any(step.at.heard for step in steps)
    strange = (bool(tables) and not schemas) or (unread and not more)
    return Chunk(events, cursor, more=more, problem=f"{_UNKNOWN}." if strange else "")


class _Step:
    def __init__(
        self,
        db: sqlite3.Connection,
        source: Source,
        schema: _Schema,
        at: _Position,
        latest: _Schema,
    ) -> None:
        self.db, self.source, self.schema, self.at, self.more = db, source, schema, at, False
        self.session = cache(self._session)
        self.moves = cache(self._moves)
        # Sub-agents are left out, and so is what an upgrade has copied to the newer tables.
        self.wanted = "s.parent_id IS NULL" + (
            "" if schema is latest else f" AND s.id NOT IN (SELECT id FROM {latest.sessions})"
        )

    def events(self) -> Iterator[tuple[Session, Event]]:
        watched = self.at.watched
        known = self._rows(f"m.id IN ({', '.join('?' * len(watched))}) ORDER BY m.rowid", *watched)
        for id in watched.keys() - {row["id"] for row in known}:
            yield from self._removed(id)
        # Row numbers are reused and renumbered, so the place is found again from the ids.
        last = known[-1]["number"] if known else 0
        changed = self._changed_sessions()
        resumed = [
            row
            for id in changed[-_RESUMED:]
            for row in self._rows(
                "s.id = ? AND +m.rowid <= ? ORDER BY m.time_created DESC LIMIT ?",
                *(id, last, _ROWS_OF_RESUMED),
            )[::-1]
        ]
        new = self._rows("m.rowid > ? ORDER BY m.rowid LIMIT ?", last, STEP_ROWS)
        self.more = len(new) == STEP_ROWS
        for row in (*known, *resumed, *new):
            if row["id"] not in watched or watched[row["id"]][1] != row["stamp"]:
                yield from self._message(row)
        for id in dict.fromkeys([*changed, *(row["session_id"] for row in new)]):
            yield from self._title(id)
        kept = [row["id"] for row in (*known, *resumed, *known[-1:], *new)][-WATCHED_ROWS:]
        self.at.watched = {id: watched[id] for id in kept}

    def _rows(self, condition: str, *values: object) -> list[sqlite3.Row]:
        return self.db.execute(
            f"SELECT m.rowid AS number, m.id, m.session_id, {self.schema.stamp} AS stamp "
            f"FROM {self.schema.messages} m CROSS JOIN {self.schema.sessions} s "
            f"ON s.id = m.session_id WHERE {self.wanted} AND {condition}",
            values,
        ).fetchall()

    def _changed_sessions(self) -> list[str]:
        """None in the first step, which meets each session with its messages."""
        first, since = self.at.updated is None, self.at.updated or 0
        rows = self.db.execute(
            f"SELECT id, time_updated FROM {self.schema.sessions} s "
            f"WHERE {self.wanted} AND time_updated > ? ORDER BY time_updated",
            (since,),
        ).fetchall()
        self.at.updated = rows[-1]["time_updated"] if rows else since
        return [] if first else [row["id"] for row in rows]

    def _session(self, id: str) -> Record:
        query = f"SELECT * FROM {self.schema.sessions} s WHERE {self.wanted} AND id = ?"
        return dict(self.db.execute(query, (id,)).fetchone() or {})

    def _moves(self, id: str) -> list[tuple[int, Record]]:
        if self.schema is _VERSION_1:
            return []
        rows = self.db.execute(
            "SELECT seq, data FROM session_message "
            "WHERE session_id = ? AND type = 'location-switched' ORDER BY seq",
            (id,),
        )
        return [(row["seq"], embedded(string(row["data"]))) for row in rows]

    def _reader(self, id: str, number: int | None = None) -> OpenCode:
        """At the session's message of this number, or at its end."""
        session = self.session(id)
        rules = embedded(f'{{"rules": {string(session.get("permission"))}}}').get("rules")
        reader = _reader_in(session | {"id": id}, rules, self.source)
        if number is not None:
            for at, move in reversed(self.moves(id)):
                if at > number:
                    reader.move(
                        mapping(mapping(move.get("previous")).get("location")).get("directory")
                    )
        return reader

    def _message(self, found: sqlite3.Row) -> Iterator[tuple[Session, Event]]:
        id, session = found["id"], self.session(found["session_id"])
        query = f"SELECT * FROM {self.schema.messages} WHERE id = ?"
        row = dict(self.db.execute(query, (id,)).fetchone())
        record = {"role": row.get("type")} | embedded(string(row.get("data"))) | {"id": id}
        if self.schema is _VERSION_1:
            query = "SELECT data FROM part WHERE message_id = ? AND length(data) < ? ORDER BY id"
            parts = self.db.execute(query, (id, MAX_LINE_BYTES))
            record["content"] = [embedded(string(part["data"])) for part in parts]
        reader = self._reader(found["session_id"], row.get("seq"))
        reader.note_time(mapping(record.get("time")).get("created") or row.get("time_created"))
        # A fork copies the messages under new ids, but with their times.
        is_fork = session.get("fork_session_id") or _FORK.search(string(session.get("title")))
        if not is_fork or (reader.time or 0) >= (seconds(session.get("time_created")) or 0):
            reader.read(record)
            self.at.heard |= reader.heard
            self.at.missed |= (
                bool(mapping(record.get("time")).get("completed")) or not record["role"]
            )
        ids = [event.id for _, event in reader.events if isinstance(event, Message | Action)]
        if id in self.at.watched:
            reader.take_back(each for each in self.at.watched[id][2] if each not in ids)
        self.at.watched[id] = (found["session_id"], found["stamp"], ids)
        yield from reader.events

    def _removed(self, id: str) -> Iterator[tuple[Session, Event]]:
        """An undo removes messages. A conversation that is deleted whole stays remembered."""
        session, _, ids = self.at.watched[id]
        if ids and self.session(session):
            reader = self._reader(session)
            reader.emit(TakenBack(tuple(ids)))
            yield from reader.events

    def _title(self, id: str) -> Iterator[tuple[Session, Event]]:
        reader, session = self._reader(id), self.session(id)
        if not _UNTITLED.match(title := string(session.get("title"))):
            reader.note_time(session.get("time_created"))
            reader.title(title)
        yield from reader.events
