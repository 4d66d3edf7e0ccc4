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
# assistant's question). The assistant gives a reply, a plan, a recap (the summary that a
# compaction leaves), the conversation's title, or the message of a commit or pull request.
MessageKind = Literal["prompt", "correction", "answer", "reply", "plan", "recap", "title", "commit"]

# Whose words a message holds. Only a person's have authority. A script drives a headless run;
# other is what was pasted, or copied from somebody else's history.
Author = Literal["person", "script", "other", "assistant"]

# What was pasted into a prompt is a message of its own, with this after the prompt's id.
PASTED = "#pasted"

# What a rule can be for, and a prompt can ask for.
Activity = Literal["commit", "pr", "review", "test", "release", "plan", "docs", "deps", "code"]

# Everything that we inject sits in this element, which is how readers know it again.
FRAME_TAG = "claude-mem"


@dataclass(frozen=True, slots=True)
class Session:
    """A conversation, and where it stands at one of its events."""

    id: str
    client: str
    cwd: str | None = None  # where it began, or where the client last moved it
    remote: str | None = None  # the git origin of that folder, where the transcript names it
    branch: str | None = None
    prompt_cwd: str | None = None  # where the last prompt was typed, if that is not `cwd`


@dataclass(frozen=True, slots=True)
class Message:
    """One turn. Its id is the transcript's own, which a fork of the transcript keeps."""

    id: str
    role: Role
    text: str
    time: float
    kind: MessageKind = "prompt"
    author: Author = "person"


@dataclass(frozen=True, slots=True)
class Action:
    """One tool call of the assistant. Its id is the call's, which a fork keeps."""

    id: str
    kind: Literal["command", "read", "change"]
    target: str  # the command line, or the file's path
    time: float


@dataclass(frozen=True, slots=True)
class Outcome:
    """How the command with this id ended. One that was refused or interrupted has none."""

    id: str
    failed: bool
    output: str  # its first and last lines; never stored whole


@dataclass(frozen=True, slots=True)
class TakenBack:
    """Messages and actions that a rewind or an interrupt withdrew."""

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


Event = Message | Action | Outcome | TakenBack | Recalled | Compacted


@dataclass(frozen=True, slots=True)
class Chunk:
    """What one step through a transcript found."""

    events: list[tuple[Session, Event]]
    cursor: str  # where the next step starts; holds no conversation text
    skipped: int = 0  # broken lines in the whole file so far
    more: bool = False
    problem: str = ""  # why nothing is made of a file that seems to hold a conversation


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
    activities: tuple[Activity, ...] = ()  # what a rule is for
    quotes: tuple[tuple[str, str], ...] = ()  # each message id, with the exact words it came from
    suggested: bool = False  # extraction is unsure of it


@dataclass(frozen=True, slots=True)
class Known:
    """A stored memory, as compared with a new statement."""

    id: int
    text: str
    type: MemoryType
    time: float  # when it was last said
    active: bool = True  # false once superseded
    from_user: bool = True


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a new statement stands to the known memories."""

    repeats: int | None = None
    replaces: tuple[int, ...] = ()
    replaced_by: int | None = None  # a later memory has already changed it
