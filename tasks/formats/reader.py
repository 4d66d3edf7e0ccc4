"""What the readers of all formats share: from records to events, one record at a time."""

import posixpath
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import ClassVar, Literal, Self

from ..clean import clean_reply, injections, public, split_prompt
from ..records import (
    PASTED,
    Action,
    Author,
    Compacted,
    Event,
    Message,
    MessageKind,
    Outcome,
    Recalled,
    Session,
    TakenBack,
)
from .fields import Record, name, seconds, strings
from .tools import excerpt, patched_files

TRAIL_LENGTH = 200  # how many messages and turns back a rewind can reach
CALLS_KEPT = 64  # how many tool calls back a result can belong
TURN = "\n"  # starts the entries of the trail that mark a turn, and no id
UUID_CHARS = 32
_CALL_ID_CHARS = 20  # shorter ones repeat across sessions
_RELATIVE = re.compile(r"(?![/\\~]|[A-Za-z]:)")

ActionKind = Literal["command", "read", "change"]


@dataclass(frozen=True)
class Source:
    """The file that is being read."""

    path: Path
    modified: float
    # The records shortly before the current one whose lines hold the given text.
    look_back: Callable[[str], Iterable[Record]] = lambda text: ()
    # The records from one offset to another, each with its own.
    between: Callable[[int, int], Iterable[tuple[int, Record]]] = lambda start, end: ()

    def session_id(self) -> str:
        """For a transcript that does not name its session."""
        stem = name(self.path.stem)
        return stem if len(stem) >= UUID_CHARS else f"{stem}-{zlib.crc32(bytes(self.path)):08x}"


@dataclass
class Reader(ABC):
    """Its fields are saved in the cursor between steps, so they never hold what was said."""

    client: ClassVar[str]

    session: str = ""
    cwd: str | None = None
    remote: str | None = None
    branch: str | None = None
    prompt_cwd: str | None = None
    author: Author = "person"  # of what the user's side says now
    time: float | None = None  # the last one seen
    last_said: int = 0  # checksums, by which a repeat is known
    last_pasted: int = 0
    last_title: int = 0
    unfinished: str = ""  # the last reply, while an interrupt could still show it to be cut off
    count: int = 0  # numbers the messages that have no id of their own
    trail: dict[str, int] = field(default_factory=dict)  # the latest messages and turns, to offsets
    calls: dict[str, str] = field(default_factory=dict)  # the latest actions, to kinds until ended
    heard: bool = False  # some record held speech
    missed: bool = False  # some record should have

    def begin(self, source: Source) -> Self:
        """Starts a step."""
        self.source = source
        self.offset = 0  # of the record that is being read
        self.events: list[tuple[Session, Event]] = []
        return self

    def state(self) -> Record:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Whether only this format has such a record."""

    @abstractmethod
    def read(self, record: Record) -> None:
        """Adds the record's events."""

    def is_noise(self, line: bytes) -> bool:
        """Whether a line is not worth parsing.

        A quoted word such as b'"text"' can only be a whole key or value, since quotes within
        a string are escaped. Tests for those hold for any order of keys and any spacing.
        """
        return False

    def emit(self, event: Event) -> None:
        session = Session(
            self.session, self.client, self.cwd, self.remote, self.branch, self.prompt_cwd
        )
        self.events.append((session, event))

    def note_time(self, value: object) -> None:
        self.time = seconds(value) or self.time

    def move(self, cwd: object) -> None:
        """The client says where the conversation is. What we knew of another folder goes."""
        if (folder := name(cwd)) and folder != self.cwd:
            if self.cwd:
                self.remote = self.branch = self.prompt_cwd = None
            self.cwd = folder

    def next_id(self) -> str:
        self.count += 1
        return f"{self.session}:#{self.count}"

    def unique(self, value: object) -> str:
        """A UUID as it is, so that forks share it. Shorter ids repeat across sessions."""
        if not (id := name(value)):
            return self.next_id()
        return id if len(id) >= UUID_CHARS else f"{self.session}:{id}"

    # What was said

    def say(self, id: str, kind: MessageKind, text: str, *, finished: bool = True) -> None:
        """Cleans a message and emits it, unless it is empty or an immediate repeat."""
        self.heard |= bool(text)
        if finished:
            self.unfinished = ""
        if kind in ("reply", "plan"):
            reply = Message(id, "assistant", clean_reply(text), self._now(), kind, "assistant")
            if self._add(reply) and not finished:
                self.unfinished = id
            return
        typed, pasted = split_prompt(text)
        new = (checksum := _checksum(pasted)) != self.last_pasted  # else it is a host's template
        if pasted and new:
            self.last_said, self.last_pasted = 0, checksum
        self._add(Message(id, "user", typed, self._now(), kind, self.author))
        if pasted and new:
            self._mark(id + PASTED)
            self.emit(Message(id + PASTED, "user", pasted, self._now(), kind, "other"))

    def _add(self, message: Message) -> bool:
        checksum = _checksum(f"{message.role} {message.text}")
        if not message.text or checksum == self.last_said:
            return False
        self.last_said, self.unfinished = checksum, ""
        self._mark(message.id)
        self.emit(message)
        return True

    def answer(self, id: str, answers: Iterable[tuple[str, str]]) -> None:
        """Emits the user's answers to the assistant's questions, one pair a line."""
        pairs = ((question.split(), answer.split()) for question, answer in answers)
        lines = (" ".join([*q, "→", *a] if q else a) for q, a in pairs if a)
        self.say(id, "answer", "\n".join(lines))

    def recap(self, id: str, text: str) -> None:
        if text := clean_reply(text):
            self._mark(id)
            self.emit(Message(id, "assistant", text, self._now(), "recap", "assistant"))

    def title(self, text: str) -> None:
        """A conversation has one title, so a new one rewrites the last."""
        if (text := clean_reply(text)) and (checksum := _checksum(text)) != self.last_title:
            self.last_title, id = checksum, f"{self.session}:title"
            self.emit(Message(id, "assistant", text, self._now(), "title", "assistant"))

    def recall(self, value: object) -> None:
        """Emits each of our own frames that is anywhere in a value."""
        frames = (frame for text in strings(value) for frame in injections(text))
        for frame in dict.fromkeys(frames):
            self.emit(Recalled(frame, self._now()))

    def compact(self) -> None:
        self.emit(Compacted(self._now()))

    # What was done

    def call_id(self, value: object) -> str:
        id = name(value)
        return id if not id or len(id) >= _CALL_ID_CHARS else f"{self.session}:{id}"

    def act(self, id: str, kind: ActionKind, target: object, folder: object = None) -> None:
        """Emits an action once. A relative path starts from the folder, or else the session's."""
        text = public(target).strip() if isinstance(target, str) else ""
        if kind != "command":
            text, start = name(text), posixpath.join(self.cwd or "", name(folder))
            if text and start.startswith("/") and _RELATIVE.match(text):
                text = posixpath.normpath(posixpath.join(start, text))
        if id and text and id not in self.calls:
            self.calls[id] = kind
            keep_last(self.calls, CALLS_KEPT)
            self.emit(Action(id, kind, text, self._now()))

    def change(self, id: str, paths: Iterable[str], folder: object = None) -> None:
        """One call can change several files."""
        for number, path in enumerate(dict.fromkeys(paths) if id else ()):
            self.act(f"{id}#{number}" if number else id, "change", path, folder)

    def patch(self, id: str, patch: str, folder: object = None) -> None:
        self.change(id, patched_files(patch), folder)

    def end(self, id: str, output: str, *, failed: bool) -> None:
        """A call's result. A file that could not be read or changed was not."""
        if self.calls.get(id) == "command":
            self.calls[id] = ""
            self.emit(Outcome(id, failed, excerpt(output, failed=failed)))
        elif failed:
            self.cancel(id)
        else:
            self.calls |= dict.fromkeys(self._parts(id), "")

    def cancel(self, id: str) -> None:
        """The call was refused or interrupted. A command stays on record, with no outcome."""
        if kind := self.calls.get(id):
            self.calls |= dict.fromkeys(parts := self._parts(id), "")
            if kind != "command":
                self.emit(TakenBack(parts))

    def _parts(self, id: str) -> tuple[str, ...]:
        return tuple(each for each in self.calls if each == id or each.startswith(f"{id}#"))

    def awaits(self, line: bytes) -> bool:
        """Whether a line may tell how a command ended."""
        running = (id for id, kind in self.calls.items() if kind == "command")
        return any(id.rpartition(":")[2].partition("#")[0].encode() in line for id in running)

    # What was taken back

    def interrupt(self) -> None:
        if self.unfinished:
            self.take_back([self.unfinished])

    def start_turn(self, key: str) -> None:
        """Marks a place that the conversation can be rewound to."""
        self._mark(TURN + key)

    def has_turn(self, key: str) -> bool:
        return TURN + key in self.trail

    def rewind_to(self, key: str) -> None:
        """Takes back the turn that has this key, if there is one, and all that followed."""
        if not self.has_turn(key):
            return
        entries = list(self.trail)
        events = self.replay(self.source.between(self.trail[TURN + key], self.offset))
        actions = [event.id for _, event in events if isinstance(event, Action)]
        self.take_back([*entries[entries.index(TURN + key) :], *actions])

    def rewind_turns(self, count: int) -> None:
        turns = [entry.removeprefix(TURN) for entry in self.trail if entry.startswith(TURN)]
        if turns and count > 0:
            self.rewind_to(turns[-count:][0])

    def take_back(self, entries: Iterable[str]) -> None:
        """Withdraws messages and actions, and forgets the turns among the entries."""
        entries = dict.fromkeys(entries)
        self.trail = {entry: at for entry, at in self.trail.items() if entry not in entries}
        if ids := tuple(entry for entry in entries if not entry.startswith(TURN)):
            self.last_said, self.last_pasted, self.unfinished = 0, 0, ""
            self.emit(TakenBack(ids))

    def replay(self, records: Iterable[tuple[int, Record]]) -> Iterator[tuple[Session, Event]]:
        """The events of earlier records, which are too many for the cursor to remember."""
        reader = self.afresh().begin(Source(self.source.path, self.source.modified))
        for reader.offset, record in records:
            reader.read(record)
            yield from reader.events
            reader.events.clear()

    def afresh(self) -> Self:
        """A reader in the same conversation that has not read anything yet."""
        lists = {key: type(v)() for key, v in self.state().items() if isinstance(v, list | dict)}
        blank: Record = {"last_said": 0, "last_pasted": 0, "unfinished": "", **lists}
        return replace(self, **blank)

    def _mark(self, entry: str) -> None:
        self.trail.setdefault(entry, self.offset)
        keep_last(self.trail, TRAIL_LENGTH)

    def _now(self) -> float:
        return self.time or self.source.modified


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def keep_last(entries: Record, count: int) -> None:
    if len(entries) > count:
        del entries[next(iter(entries))]
