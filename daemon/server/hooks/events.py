"""A hook's input, in terms that all clients share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ....client.protocol import Json
from ....tasks.admit import sanitize
from ....tasks.formats.fields import strings
from .failures import Failure, read_failure

# "pause" is any moment when the transcript is worth reading: after a reply, before a compaction.
Moment = Literal["start", "prompt", "command", "pause", "end"]


@dataclass(frozen=True)
class HookEvent:
    name: str
    moment: Moment
    session: str | None
    cwd: str | None
    transcript: str | None
    prompt: str
    source: str  # of a start: startup, resume, clear, compact or fork
    failure: Failure | None
    in_subagent: bool


def read_event(stdin: Json, moments: Mapping[str, Moment]) -> HookEvent | None:
    def text(field: str) -> str:
        value = stdin.get(field)
        return value if isinstance(value, str) else ""

    if (name := text("hook_event_name")) not in moments:
        return None
    roots = list(strings(stdin.get("workspace_roots")))  # Cursor's
    return HookEvent(
        name,
        moments[name],
        sanitize(text("conversation_id") or text("session_id")) or None,
        text("cwd") or (roots[0] if roots else None),
        text("transcript_path") or None,
        text("prompt"),
        text("source"),
        read_failure(stdin) if moments[name] == "command" else None,
        bool(text("agent_id")),
    )
