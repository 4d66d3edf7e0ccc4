"""Cursor: ~/.cursor/projects/<dashed path>/agent-transcripts/, without ids or cwd."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from ..clean import inside, public
from .fields import Record, mapping, mappings, name, prose, seconds, string, strings
from .reader import ActionKind, Reader

FOLDER = "agent-transcripts"

_PLAN_BOILERPLATE = "Implement the plan as specified, it is attached for your reference."
# Some models' reasoning is appended to the reply: a bold title, then a first-person paragraph.
_REASONING = re.compile(r"(?:\A|\n\n)\*\*[A-Z][a-z]+ing [^*\n]{1,80}\*\*\n\n[^\n]{0,300}?\bI\b")
_TOOLS: dict[str, ActionKind] = {
    "Shell": "command",
    "Read": "read",
    "ReadFile": "read",
    "Write": "change",
    "StrReplace": "change",
    "Delete": "change",
}
# As in "Monday, Mar 2, 2026, 5:04 PM (UTC+8)".
_TIMESTAMP = re.compile(
    r"(?P<month>[A-Z][a-z]{2})[a-z]* (?P<day>\d\d?), (?P<year>\d{4}),?(?: at)? (?P<hour>\d\d?)"
    r":(?P<minute>\d\d)(?::\d\d)?\s?(?P<half>[AP]M)?"
    r"(?: \((?:UTC|GMT)(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?)?\))?"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MARKERS = ("user:", "assistant:", "[Thinking]", "[Tool call]", "[Tool result]")
_SPEAKER = re.compile(r"^(user|assistant):[ \t]*\r?$", re.MULTILINE)
# A marker's line, with the indented or empty lines that belong to it.
_MACHINE_BLOCK = re.compile(
    r"^\[(?:Thinking|Tool call|Tool result)\].*+(?:\n(?:[ \t].*+|\r?$))*+", re.MULTILINE
)


@dataclass
class Cursor(Reader):
    client = "cursor"

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("role") in ("user", "assistant") and "message" in record

    def read(self, record: Record) -> None:
        if not self.session:
            self.session = self.source.session_id()
            self.cwd = _workspace(self.source.path)
        content = mapping(record.get("message")).get("content")
        text = prose(content)
        if record.get("role") == "user":
            self.recall(content)
            before, _, rest = public(text).partition("<user_query>")
            around = before + rest.partition("</user_query>")[2]
            self.note_time(_time(inside("timestamp", around).strip()))
            if "<user_query>" in text or text.lstrip().startswith("<"):
                text = inside("user_query", text)
            self.say(self.next_id(), "prompt", text.partition(_PLAN_BOILERPLATE)[0])
        elif record.get("role") == "assistant":
            text = _REASONING.split(text, maxsplit=1)[0].replace("[REDACTED]", "")
            self.say(self.next_id(), "reply", text)
            for number, call in enumerate(mappings(content)):
                self._read_call(f"{self.session}:#{self.count}.{number}", call)
        self.missed |= content is None

    def _read_call(self, id: str, call: Record) -> None:
        """The transcript has no results, so a command has no outcome."""
        tool, given = string(call.get("name")), mapping(call.get("input"))
        if tool == "CreatePlan":
            self.say(self.next_id(), "plan", string(given.get("plan")))
        elif tool == "ApplyPatch":
            self.patch(id, "\n".join(strings(call.get("input"))))
        elif kind := _TOOLS.get(tool):
            self.act(id, kind, given.get("command" if kind == "command" else "path"))


def _time(text: str) -> float | None:
    if not (at := _TIMESTAMP.search(text[:100])):
        return seconds(text)
    hour = int(at["hour"]) % 12 + 12 * (at["half"] == "PM") if at["half"] else int(at["hour"])
    ahead = timedelta(hours=int(at["hours"] or 0), minutes=int(at["minutes"] or 0))
    try:
        date = int(at["year"]), _MONTHS.index(at["month"]) + 1, int(at["day"])
        time = datetime(*date, hour, int(at["minute"]), tzinfo=UTC).timestamp()
    except ValueError:
        return None
    return time + ahead.total_seconds() * (1 if at["sign"] == "-" else -1)


def text_records(text: str) -> Iterator[Record]:
    """A plain text transcript, as the records that a JSON Lines one would have."""
    last_line = text.rpartition("\n")[2]
    if any(marker.startswith(last_line) for marker in _MARKERS):
        text = text.removesuffix(last_line)  # it is still being written
    parts = _SPEAKER.split(public(text))
    for role, said in zip(parts[1::2], parts[2::2], strict=True):
        content = _MACHINE_BLOCK.sub("", said) if role == "assistant" else said
        yield {"role": role, "message": {"content": content}}


def _workspace(transcript: Path) -> str | None:
    """The one folder on this machine that the dashed name can stand for."""
    project = next((each.parent for each in transcript.parents if each.name == FOLDER), None)
    words = _words(project.name) if project else []
    found = list(islice(_folders(Path("/"), words), 2)) if words else []
    return name(str(found[0])) if len(found) == 1 else None


def _folders(root: Path, words: list[str]) -> Iterator[Path]:
    if not words:
        yield root
        return
    _, children, _ = next(os.walk(root), (root, [], []))
    for child in children:
        if (start := _words(child)) and words[: len(start)] == start:
            yield from _folders(root / child, words[len(start) :])


def _words(folder: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", folder)
