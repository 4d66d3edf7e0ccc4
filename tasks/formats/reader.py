"""What the readers of all formats share: from records to events, one record at a time."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import ClassVar, Self

from ..clean import clean_prompt, clean_reply, injections
from ..records import (
    Compacted,
    Event,
    Message,
    MessageKind,
    Recalled,
    Role,
    Session,
    TakenBack,
)
from .fields import Record, name, seconds, strings

TRAIL_LENGTH = 200  # how many messages and turns back a rewind can reach
_TURN = "\n"  # starts the entries of the trail that mark a turn, and no id
UUID_CHARS = 32


@dataclass(frozen=True)
class Source:
    """The file that is being read."""

    path: Path
    modified: float
    # The records shortly before the current one whose lines hold the given text.
    look_back: Callable[[str], Iterable[Record]] = lambda text: ()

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
    time: float | None = None  # the last one seen
    last_said: int = 0  # a checksum, by which an immediate repeat is known
    unfinished: str = ""  # the last reply, while an interrupt could still show it to be cut off
    count: int = 0  # numbers the messages that have no id of their own
    trail: list[str] = field(default_factory=list)  # the latest message ids and turn marks

    def begin(self, source: Source) -> Self:
        """Starts a step."""
        self.source = source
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

    def note_time(self, value: object) -> None:
        self.time = seconds(value) or self.time

    def next_id(self) -> str:
        self.count += 1
        return f"{self.session}:#{self.count}"

    def unique(self, value: object) -> str:
        """A UUID as it is, so that forks share it. Shorter ids repeat across sessions."""
        if not (id := name(value)):
            return self.next_id()
        return id if len(id) >= UUID_CHARS else f"{self.session}:{id}"

    def say(self, id: str, kind: MessageKind, text: str, *, finished: bool = True) -> None:
        """Cleans a message and emits it, unless it is empty or an immediate repeat."""
        role: Role = "assistant" if kind in ("reply", "plan") else "user"
        text = clean_prompt(text) if role == "user" else clean_reply(text)
        checksum = zlib.crc32(f"{role} {text}".encode(errors="replace"))
        if finished:
            self.unfinished = ""
        if not text or checksum == self.last_said:
            return
        self.unfinished = "" if finished else id
        self.last_said = checksum
        if id not in self.trail:
            self._extend_trail(id)
        self._emit(Message(id, role, text, self._now(), kind))

    def answer(self, id: str, answers: Iterable[tuple[str, str]]) -> None:
        """Emits the user's answers to the assistant's questions, one pair a line."""
        pairs = ((question.split(), answer.split()) for question, answer in answers)
        self.say(id, "answer", "\n".join(" ".join([*q, "→", *a]) for q, a in pairs if a))

    def interrupt(self) -> None:
        if self.unfinished:
            self._take_back([self.unfinished])

    def recall(self, value: object) -> None:
        """Emits each of our own frames that is anywhere in a value."""
        frames = (frame for text in strings(value) for frame in injections(text))
        for frame in dict.fromkeys(frames):
            self._emit(Recalled(frame, self._now()))

    def compact(self) -> None:
        self._emit(Compacted(self._now()))

    def start_turn(self, key: str = "") -> None:
        """Marks a place that the conversation can be rewound to."""
        self._extend_trail(_TURN + key)

    def has_turn(self, key: str) -> bool:
        return _TURN + key in self.trail

    def rewind_to(self, key: str) -> None:
        """Takes back the turn that has this key, if there is one, and all that followed."""
        if self.has_turn(key):
            self._rewind(self.trail.index(_TURN + key))

    def rewind_turns(self, count: int) -> None:
        turns = [index for index, entry in enumerate(self.trail) if entry.startswith(_TURN)]
        if turns and count > 0:
            self._rewind(turns[-count:][0])

    def _take_back(self, ids: Iterable[str]) -> None:
        if ids := tuple(ids):
            self.trail = [entry for entry in self.trail if entry not in ids]
            self.last_said, self.unfinished = 0, ""
            self._emit(TakenBack(ids))

    def _rewind(self, index: int) -> None:
        self.trail, abandoned = self.trail[:index], self.trail[index:]
        self._take_back(entry for entry in abandoned if not entry.startswith(_TURN))

    def _extend_trail(self, entry: str) -> None:
        self.trail.append(entry)
        del self.trail[:-TRAIL_LENGTH]

    def _now(self) -> float:
        return self.time or self.source.modified

    def _emit(self, event: Event) -> None:
        self.events.append((Session(self.session, self.client, self.cwd, self.remote), event))
