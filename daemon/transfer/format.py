"""The export format: JSON Lines, with a header, a section for each kind of record, and an end.

Version 1 lacks the actions, the end, and the fields that came later, all of which have a default.
"""

from datetime import UTC, datetime
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from ...tasks.admit import sanitize
from ...tasks.records import Activity, Author, MemoryType, MessageKind, Role
from ..store.tombstones import Tombstone

VERSION = 2

Section = Literal["forgotten", "session", "message", "action", "memory"]
SECTIONS: tuple[Section, ...] = get_args(Section)  # each refers only to those before it

Name = Annotated[str, Field(min_length=1, max_length=5000), AfterValidator(sanitize)]
ScopeName = Annotated[Name, Field(pattern=r"(?s)^(global|(project|session):.+)$")]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Time = Annotated[
    AwareDatetime,
    Field(ge=datetime(1900, 1, 1, tzinfo=UTC), le=datetime(9999, 12, 30, tzinfo=UTC)),
]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Header(_Record):
    format: Literal["claude-mem"] = "claude-mem"
    version: int = VERSION
    derived: dict[str, int] = {}  # the version of the code that made its memories, and so on


class ForgottenRecord(Tombstone):
    record: Literal["forgotten"] = "forgotten"


class SessionRecord(_Record):
    """A conversation that moved has one for each project."""

    record: Literal["session"] = "session"
    id: Name
    scope: ScopeName
    client: Name
    cwd: Name | None = None
    branch: Name | None = None
    unsummarized_from: Count | None = None


class MessageRecord(_Record):
    record: Literal["message"] = "message"
    session: Name
    scope: ScopeName | None = None  # of the session's part
    id: Name
    turn: Count
    role: Role
    kind: MessageKind
    author: Author = "person"
    time: Time
    extracted: bool = False
    refined: Annotated[int, Field(ge=0, le=2)] = 0
    text: str


class ActionRecord(_Record):
    record: Literal["action"] = "action"
    session: Name
    scope: ScopeName | None = None
    id: Name
    kind: Literal["command", "read", "change"]
    time: Time
    target: str
    failed: bool | None = None
    excerpt: str = ""
    follows: Name | None = None  # the id of the message before it


class MemoryRecord(_Record):
    record: Literal["memory"] = "memory"
    uid: Name
    scope: ScopeName
    session: Name | None = None
    type: MemoryType
    text: str
    time: Time
    status: Literal["active", "superseded", "expired", "archived"] = "active"
    superseded_by: Name | None = None  # a uid
    once_superseded_by: Name | None = None  # until it was restored
    sources: list[tuple[Name, Name]] = []  # session and message ids, the first saying first
    quotes: list[tuple[Name, Name, str]] = []  # likewise, and the words
    origin: Literal["user", "assistant", "llm", "manual", "work", "notes", "mcp"] = "manual"
    edited: bool = False
    former_text: str | None = None
    wording: Annotated[str, Field(pattern="^[0-9a-f]{1,14}$")] | None = None  # the first's checksum
    suggested: bool = False
    activities: list[Activity] = []
    dismissals: Count = 0
    key: str | None = None
    tags: list[str] = []
    situation: str = ""
    importance: Share = 0.5
    confidence: Share = 1.0
    pinned: bool = False
    times_said: Count = 1
    access_count: Count = 0
    last_said: Time | None = None
    last_used: Time | None = None
    changed: Time | None = None
    expires: Time | None = None

    @property
    def was_saved(self) -> bool:
        """By hand, so that its sources only said it again."""
        return self.origin == "manual" and not self.session


class End(_Record):
    """The last line, by which an import sees that the file is whole."""

    record: Literal["end"] = "end"
    counts: dict[Section, Count]


Record = ForgottenRecord | SessionRecord | MessageRecord | ActionRecord | MemoryRecord | End
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="record")])
