"""Gemini CLI: ~/.gemini/tmp/<project>/chats/session-*.jsonl, a log of messages and edits.

A legacy session-*.json is one record: the header, with all the messages in it.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..clean import clean_prompt, inside, public
from .fields import Record, mapping, mappings, name, prose, string
from .lines import parse_line
from .reader import ActionKind, Reader

_TOOLS: dict[str, ActionKind] = {
    "run_shell_command": "command",
    "read_file": "read",
    "replace": "change",
    "write_file": "change",
}
_EXIT_CODE = re.compile(r"^Exit Code: (?!0$)-?\d+$", re.MULTILINE)
# What the client writes around a command's output.
_FRAMING = re.compile(
    r"\A(?:<untrusted_context>\n)?(?:Command: .*?\nDirectory: [^\n]*\n)?Output: (?:\(empty\))?"
    r"|^(?:[A-Za-z ]{1,20}: \(none\)|(?:Background PIDs|Process Group PGID): [^\n]*)$"
    r"|</untrusted_context>.*|<hook_context>.*",
    re.DOTALL | re.MULTILINE,
)
_SNAPSHOT_TAGS = re.compile(r"</?[a-z_]{1,40}>|<!--[^<>]*-->")
_OTHER_TYPES = ("info", "error", "warning")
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
        if self.heard:
            self.title(string(mapping(record.get("$set", record)).get("summary")))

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
            self.missed |= "content" not in message
            for call in mappings(calls):
                self._read_call(call)
        elif kind == "user" and text.lstrip().startswith("<state_snapshot>"):
            self.copying = True
            self.compact()
            recap = _SNAPSHOT_TAGS.sub("", inside("state_snapshot", text))
            self.recap(self.unique(key or "recap"), recap)
        elif kind == "user":
            self.recall(text)
            typed = prose(message.get("displayContent")) or text
            self.author = "person" if self._was_typed(typed) else "script"
            self.missed |= "content" not in message
            self.say(self.unique(key), "prompt", "" if typed in _MACHINE_PROMPTS else typed)
        elif text == "Request cancelled.":
            self.interrupt()
        elif kind not in _OTHER_TYPES:
            self.missed = True

    def _read_call(self, call: Record) -> None:
        """A message is written again whenever one of its calls gets further."""
        self.recall(call.get("result"))
        if not (kind := _TOOLS.get(string(call.get("name")))):
            return
        id, given = self.call_id(call.get("id")), mapping(call.get("args"))
        self.act(
            id, kind, given.get("command") or given.get("file_path", given.get("absolute_path"))
        )
        parts = (mapping(part.get("functionResponse")) for part in mappings(call.get("result")))
        response = mapping(next(parts, {}).get("response"))
        if call.get("status") == "cancelled" or given.get("is_background"):
            self.cancel(id)
        elif call.get("status") in ("success", "error") and self.calls.get(id):
            output = public(string(response.get("output") or response.get("error")))
            failed = call["status"] == "error" or bool(_EXIT_CODE.search(output[-1000:]))
            self.end(id, _FRAMING.sub("", output), failed=failed)

    def _was_typed(self, prompt: str) -> bool:
        """The transcript does not tell a headless run, but only typed prompts are logged."""
        return self._log is None or not self._log.isdisjoint((self.session, clean_prompt(prompt)))

    @cached_property
    def _log(self) -> set[str] | None:
        """Its sessions and prompts. It can lag behind a new session's id."""
        log = _contents(self.source.path.parent.parent / "logs.json")
        records, _ = parse_line(b'{"entries": %s}' % log)
        if not records:
            return None
        entries = mappings(records[0]["entries"])
        return {
            string(each.get(key)).strip() for each in entries for key in ("sessionId", "message")
        }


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
