"""Copilot CLI: ~/.copilot/session-state/<session>/events.jsonl."""

import re
from dataclasses import dataclass

from ..records import FRAME_TAG
from .fields import Record, mapping, mappings, name, prose, string
from .reader import Reader

_ANSWER = re.compile(r"User (?:responded|selected): ")
_FRAME = FRAME_TAG.encode()
_NOISE = re.compile(rb'"type": ?"(?:tool\.execution_\w+|hook\.\w+|system\.message)"')


@dataclass
class Copilot(Reader):
    client = "copilot"

    @staticmethod
    def recognises(record: Record) -> bool:
        kinds = ("session.start", "user.message", "assistant.message")
        return record.get("type") in kinds and "data" in record

    def is_noise(self, line: bytes) -> bool:
        return bool(_NOISE.search(line)) and b'"User ' not in line and _FRAME not in line

    def read(self, record: Record) -> None:
        kind, data = record.get("type"), mapping(record.get("data"))
        if not self.session:
            self._read_header(data)
        if record.get("agentId") or data.get("parentToolCallId"):
            return
        self.note_time(record.get("timestamp"))
        if kind == "user.message":
            self.recall([data.get("content"), data.get("transformedContent")])
            if not string(data.get("source")).startswith(("system", "skill-", "agent-")):
                self.say(self.unique(record.get("id")), "prompt", prose(data.get("content")))
        elif kind == "assistant.message":
            finished = bool(data.get("toolRequests"))
            text = prose(data.get("content"))
            self.say(self.unique(record.get("id")), "reply", text, finished=finished)
        elif kind == "tool.execution_complete":
            self._read_result(record, data)
        elif kind == "assistant.turn_end":
            self.unfinished = ""
        elif kind == "abort":
            self.interrupt()
        elif kind == "session.compaction_complete":
            self.compact()

    def _read_header(self, header: Record) -> None:
        context = mapping(header.get("context"))
        self.session = name(header.get("sessionId")) or self.source.session_id()
        self.cwd = name(context.get("cwd")) or None
        if context.get("hostType") == "github" and (repository := name(context.get("repository"))):
            host = name(context.get("repositoryHost")) or "github.com"
            self.remote = f"https://{host}/{repository}"

    def _read_result(self, record: Record, data: Record) -> None:
        output = prose(mapping(data.get("result")).get("content"))
        self.recall(output)
        call_id = name(data.get("toolCallId"))
        if call_id and (prefix := _ANSWER.match(output)) and (asked := self._question(call_id)):
            self.answer(self.unique(record.get("id")), [(asked, output[prefix.end() :])])

    def _question(self, call_id: str) -> str:
        for record in self.source.look_back(call_id):
            data = mapping(record.get("data"))
            for call in (data, *mappings(data.get("toolRequests"))):
                tool = call.get("toolName") or call.get("name")
                if tool == "ask_user" and call.get("toolCallId") == call_id:
                    return string(mapping(call.get("arguments")).get("question"))
        return ""
