"""What a parcel holds: a header, and entries that each give the whole state of one row."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ..store.sharing import SEPARATOR, Revision, key_of
from ..store.tombstones import Tombstone
from ..transfer.format import (
    ActionRecord,
    Count,
    MemoryRecord,
    MessageRecord,
    Name,
    ScopeName,
    SessionRecord,
)

VERSION = 1


class Header(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    format: Literal["claude-mem sync"] = "claude-mem sync"
    version: int = VERSION
    host: Name
    time: Annotated[float, Field(ge=0)]
    tombstones: Count  # how many its writer knew


class ProjectRecord(BaseModel):
    """A name that a project once had. It leads to itself if it is in use again."""

    record: Literal["project"] = "project"
    name: ScopeName
    into: ScopeName
    merged: bool


Record = MessageRecord | ActionRecord | MemoryRecord | ProjectRecord


class Entry(BaseModel):
    """With no record, the row was deleted; or, at life 0, nothing of it may be told.

    A tombstone is all in its key.
    """

    key: str
    life: Count
    revisions: dict[str, Revision] = {}
    record: Annotated[Record, Field(discriminator="record")] | None = None
    session: SessionRecord | None = None  # of a message or an action
    after: list[str] = []  # the keys of what came before it in its conversation

    @property
    def kind(self) -> str:
        return self.key.partition(SEPARATOR)[0]

    def tombstone(self) -> Tombstone:
        return Tombstone.model_validate_json(self.key.partition(SEPARATOR)[2])

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        kind, *ids = self.key.split(SEPARATOR)
        if kind == "forgotten":
            self.tombstone()
        elif self.record is None:
            if self.life % 2 or len(ids) != {"message": 2, "action": 1, "memory": 1}.get(kind):
                raise ValueError("it names nothing that can be deleted")
        elif self.key != key_for(self.record) or not self.life % 2:
            raise ValueError("it is not that of its record")
        elif kind in ("message", "action") and self.session is None:
            raise ValueError("it has no session")
        return self


def key_for(record: Record | Tombstone) -> str:
    match record:
        case MessageRecord():
            return key_of("message", record.session, record.id)
        case ActionRecord():
            return key_of("action", record.id)
        case MemoryRecord():
            return key_of("memory", record.uid)
        case ProjectRecord():
            return key_of("project", record.name)
        case Tombstone():
            return key_of("forgotten", record.model_dump_json(exclude_defaults=True))
