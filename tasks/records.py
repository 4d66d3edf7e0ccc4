"""What jobs take and return. Times are seconds since the epoch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vector]  # one unit-length row a text

Role = Literal["user", "assistant"]
MemoryType = Literal["decision", "preference", "fact", "warning", "summary"]

# The user gives a prompt, a correction (after rejecting a tool call) or an answer (to the
# assistant's question). The assistant gives a reply or a plan.
MessageKind = Literal["prompt", "correction", "answer", "reply", "plan"]

# Everything that we inject sits in this element, which is how readers know it again.
FRAME_TAG = "claude-mem"


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    client: str
    cwd: str | None = None
    remote: str | None = None  # the git origin, where the transcript names it


@dataclass(frozen=True, slots=True)
class Message:
    """One turn. Its id is the transcript's own, which a fork of the transcript keeps."""

    id: str
    role: Role
    text: str
    time: float
    kind: MessageKind = "prompt"


@dataclass(frozen=True, slots=True)
class TakenBack:
    """Messages that a rewind or an interrupt withdrew."""

    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Recalled:
    """One of our own injections or MCP results, as it came back in the transcript."""

    text: str
    time: float


@dataclass(frozen=True, slots=True)
class Compacted:
    """From here on, the assistant no longer sees what was said before."""

    time: float


Event = Message | TakenBack | Recalled | Compacted


@dataclass(frozen=True, slots=True)
class Chunk:
    """What one step through a transcript found."""

    events: list[tuple[Session, Event]]
    cursor: str  # where the next step starts; holds no conversation text
    skipped: int = 0  # broken lines in the whole file so far
    more: bool = False


@dataclass(frozen=True, slots=True)
class Statement:
    """A memory before it is stored."""

    text: str
    type: MemoryType
    importance: float = 0.5
    confidence: float = 1.0
    tags: tuple[str, ...] = ()
    situation: str = ""
    everywhere: bool = False  # the user said that it holds in every project


@dataclass(frozen=True, slots=True)
class Known:
    """A stored memory, as compared with a new statement."""

    id: int
    text: str
    type: MemoryType
    time: float  # when it was last said
    similarity: float  # its cosine to the new statement
    active: bool = True  # false once superseded
    from_user: bool = True


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a new statement stands to the known memories."""

    repeats: int | None = None
    replaces: tuple[int, ...] = ()
    replaced_by: int | None = None  # a later memory has already changed it
