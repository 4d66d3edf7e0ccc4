"""Gemini CLI: ~/.gemini/tmp/<project>/chats/session-*.jsonl, a log of messages and edits.

A legacy session-*.json is one record: the header, with all the messages in it.
"""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from ..clean import public
from .fields import Record, mapping, mappings, name, prose
from .lines import parse_line
from .reader import Reader

_REFERENCED_FILES = re.compile(
    r"--- Content from referenced files ---.*?(?:--- End of content ---|\Z)", re.DOTALL
)
_MACHINE_PROMPTS = ("Please continue.", "System: Please continue.")


@dataclass
class Gemini(Reader):
    client = "gemini"

    subagent: bool = False
    copying: bool = False  # a compression is appending the messages it keeps, under new ids

    @staticmethod
    def recognises(record: Record) -> bool:
        return (
            ("sessionId" in record and ("projectHash" in record or "startTime" in record))
            or (record.get("type") in ("user", "gemini") and {"id", "content"} <= record.keys())
            or "$set" in record
        )

    def read(self, record: Record) -> None:
        if not self.session:
            self.session = name(record.get("sessionId")) or self.source.session_id()
            self.cwd = _project_root(self.source.path, name(record.get("projectHash")))
            self.subagent = record.get("kind") == "subagent"
            self.note_time(record.get("startTime"))
        if self.subagent:
            return
        if "$rewindTo" in record:
            self.rewind_to(name(record["$rewindTo"]))
        elif "$patch" in record:
            self.copying = False  # what it removes was still said, so it stays
        elif "type" in record:
            self._read_message(record)
        elif messages := mappings(mapping(record.get("$set", record)).get("messages")):
            for message in messages:
                self._read_message(message)
            self.copying = False

    def _read_message(self, message: Record) -> None:
        kind, text = message.get("type"), prose(message.get("content"))
        if "displayContent" in message or "tokens" in message:  # copies have neither
            self.copying = False
        if self.copying:
            return
        self.note_time(message.get("timestamp"))
        if (key := name(message.get("id"))) and not self.has_turn(key):
            self.start_turn(key)
        if kind == "gemini":
            calls = message.get("toolCalls")
            self.say(self.unique(key), "reply", text, finished=bool(calls))
            self.recall([call.get("result") for call in mappings(calls)])
        elif kind == "user" and text.lstrip().startswith("<state_snapshot>"):
            self.copying = True
            self.compact()
        elif kind == "user":
            self.recall(text)
            typed = prose(message.get("displayContent")) or text
            typed = _REFERENCED_FILES.sub("", public(typed))
            self.say(self.unique(key), "prompt", "" if typed in _MACHINE_PROMPTS else typed)
        elif text == "Request cancelled.":
            self.interrupt()


def _project_root(transcript: Path, project_hash: str) -> str | None:
    """The records have no cwd, but the client notes it beside them."""
    project = transcript.parent.parent
    if root := name(_contents(project / ".project_root").decode(errors="replace").strip()):
        return root
    for registry in parse_line(_contents(project.parent.parent / "projects.json"))[0]:
        for path, slug in mapping(registry.get("projects")).items():
            digest = hashlib.sha256(path.encode(errors="replace")).hexdigest()
            if slug == project.name or digest in (project.name, project_hash):
                return name(path) or None
    return None


def _contents(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
