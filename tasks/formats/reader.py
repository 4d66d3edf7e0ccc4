"""What the readers of all formats share: from records to events, one record at a time."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from claude_mem.tasks.clean import clean_prompt, clean_reply, injections
from claude_mem.tasks.formats.fields import Record, seconds, strings
from claude_mem.tasks.records import (
    Compacted,
    Event,
    Message,
    MessageKind,
    Recalled,
    Role,
    Session,
    TakenBack,
)

TRAIL_LENGTH = 200  # how many messages and turns back a rewind can reach
_TURN = "\n"  # starts the entries of the trail that mark a turn, and no id
_UUID_CHARS = 32


@dataclass
class Reader(ABC):
    """Its fields are saved in the cursor between steps, so they never hold what was said."""

    client: ClassVar[str]

    session: str = ""
    cwd: str | None = None
    remote: str | None = None
    time: float | None = None  # the last one seen
    last_said: int = 0  # a checksum, by which an immediate repeat is known
    trail: list[str] = field(default_factory=list)  # the latest message ids and turn marks

    def begin(self, path: Path, modified: float) -> None:
        """Starts a step."""
        self.path = path
        self.modified = modified
        self.events: list[tuple[Session, Event]] = []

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

    def unique(self, id: str) -> str:
        """A UUID as it is, so that forks share it. Shorter ids repeat across sessions."""
        return id if len(id) >= _UUID_CHARS else f"{self.session}:{id}"

    def say(self, id: str, kind: MessageKind, text: str) -> bool:
        """Cleans a message and emits it, unless it is empty or an immediate repeat."""
        role: Role = "assistant" if kind in ("reply", "plan") else "user"
        if role == "user":
            self.recall(text)
        text = clean_prompt(text) if role == "user" else clean_reply(text)
        checksum = zlib.crc32(f"{role} {text}".encode(errors="replace"))
        if not text or checksum == self.last_said:
            return False
        self.last_said = checksum
        if id not in self.trail:
            self._extend_trail(id)
        self._emit(Message(id, role, text, self._now(), kind))
        return True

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

    def rewind_to(self, key: str) -> None:
        """Takes back the turn that has this key, if there is one, and all that followed."""
        if _TURN + key in self.trail:
            self._rewind(self.trail.index(_TURN + key))

    def rewind_turns(self, count: int) -> None:
        turns = [index for index, entry in enumerate(self.trail) if entry.startswith(_TURN)]
        if turns and count > 0:
            self._rewind(turns[-count:][0])

    def take_back(self, ids: Iterable[str]) -> None:
        if ids := tuple(ids):
            self.trail = [entry for entry in self.trail if entry not in ids]
            self.last_said = 0
            self._emit(TakenBack(ids))

    def _rewind(self, index: int) -> None:
        self.trail, abandoned = self.trail[:index], self.trail[index:]
        self.take_back(entry for entry in abandoned if not entry.startswith(_TURN))

    def _extend_trail(self, entry: str) -> None:
        self.trail.append(entry)
        del self.trail[:-TRAIL_LENGTH]

    def _now(self) -> float:
        return self.time or self.modified

    def _emit(self, event: Event) -> None:
        self.events.append((Session(self.session, self.client, self.cwd, self.remote), event))
