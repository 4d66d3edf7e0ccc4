"""The export format: JSON Lines, a header and then tombstones, sessions, messages and memories."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from ...tasks.admit import sanitize
from ...tasks.records import MemoryType, MessageKind, Role
from ..store.tombstones import Tombstone

VERSION = 1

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


class ForgottenRecord(Tombstone):
    record: Literal["forgotten"] = "forgotten"


class SessionRecord(_Record):
    record: Literal["session"] = "session"
    id: Name
    scope: ScopeName
    client: Name
    cwd: Name | None = None
    unsummarized_from: Count | None = None


class MessageRecord(_Record):
    record: Literal["message"] = "message"
    session: Name
    id: Name
    turn: Count
    role: Role
    kind: MessageKind
    time: Time
    extracted: bool = False
    text: str


class MemoryRecord(_Record):
    record: Literal["memory"] = "memory"
    uid: Name
    scope: ScopeName
    type: MemoryType
    text: str
    time: Time
    status: Literal["active", "superseded", "expired", "archived"] = "active"
    superseded_by: Name | None = None  # a uid
    sources: list[tuple[Name, Name]] = []  # session and message ids, the first saying first
    origin: Literal["user", "assistant", "llm", "manual"] = "manual"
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


Record = ForgottenRecord | SessionRecord | MessageRecord | MemoryRecord
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="record")])
