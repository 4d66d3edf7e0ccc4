"""Copilot CLI: ~/.copilot/session-state/<session>/events.jsonl."""

import re
from dataclasses import dataclass

from ..clean import public
from ..records import FRAME_TAG
from .fields import Record, mapping, mappings, name, prose, string, strings
from .reader import ActionKind, Reader

EXIT_CODE = re.compile(r"<[^<>\n]*with exit code (-?\d+)>\s*\Z")

# What a hook adds, such as our cure, comes after the exit code.
_HOOK_CONTEXT = re.compile(r'\n\nTool "\w+" succeeded\. Additional guidance from postToolUse')
_ANSWER = re.compile(r"User (?:responded|selected): ")
_TOOLS: dict[str, ActionKind] = {
    "bash": "command",
    "powershell": "command",
    "view": "read",
    "create": "change",
    "edit": "change",
}
_OTHER_TYPES = re.compile(
    r"(?:session|tool|hook|system|subagent|skill|permission)\.|assistant\.turn"
)
_HEADLESS = "You are running in non-interactive mode"  # in the system message's first paragraph
_FRAME = FRAME_TAG.encode()
_NOISE = re.compile(rb'"type": ?"(?:tool\.execution_complete|hook\.\w+)"')


@dataclass
class Copilot(Reader):
    client = "copilot"

    @staticmethod
    def recognises(record: Record) -> bool:
        kinds = ("session.start", "user.message", "assistant.message")
        return record.get("type") in kinds and "data" in record

    def is_noise(self, line: bytes) -> bool:
        said = b'"User ' in line or _FRAME in line
        return bool(_NOISE.search(line)) and not (said or any(self.calls.values()))

    def read(self, record: Record) -> None:
        kind, data = record.get("type"), mapping(record.get("data"))
        if not self.session:
            self.session = name(data.get("sessionId")) or self.source.session_id()
        if record.get("agentId") or data.get("parentToolCallId"):
            return
        self.note_time(record.get("timestamp"))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            self._read_context(mapping(data.get("context")) or data)
        elif kind == "user.message":
            self.missed |= "content" not in data
            self.recall([data.get("content"), data.get("transformedContent")])
            if not string(data.get("source")).startswith(("system", "skill-", "agent-")):
                self.say(self.unique(record.get("id")), "prompt", prose(data.get("content")))
        elif kind == "assistant.message":
            finished = bool(data.get("toolRequests"))
            text = prose(data.get("content"))
            self.say(self.unique(record.get("id")), "reply", text, finished=finished)
            self.missed |= "content" not in data
        elif kind == "tool.execution_start":
            self._read_call(data)
        elif kind == "tool.execution_complete":
            self._read_result(record, data)
        elif kind == "assistant.turn_end":
            self.unfinished = ""
        elif kind == "system.message":
            self._read_mode(string(data.get("content")), name(record.get("parentId")))
        elif kind == "hook.end":
            self.recall(data.get("output"))
        elif kind == "abort":
            self.interrupt()
        elif kind == "session.compaction_complete":
            self.compact()
            self.recap(self.unique(record.get("id") or "recap"), string(data.get("summaryContent")))
        elif kind == "session.title_changed":
            self.title(string(data.get("title")))
        elif not _OTHER_TYPES.match(string(kind)):
            self.missed = True

    def _read_mode(self, instructions: str, parent: str) -> None:
        """Only the system message tells of `copilot -p`, and it may follow the run's prompt."""
        if not instructions.startswith("You are"):
            return
        before = self.author
        self.author = "script" if _HEADLESS in instructions.partition("\n")[0] else "person"
        if parent and self.author != before:
            for record in self.source.look_back(parent):
                if record.get("id") == parent and record.get("type") == "user.message":
                    self.last_said = 0
                    self.read(record)

    def _read_context(self, context: Record) -> None:
        self.move(context.get("cwd"))
        self.branch = name(context.get("branch")) or self.branch
        if context.get("hostType") == "github" and (repository := name(context.get("repository"))):
            host = name(context.get("repositoryHost")) or "github.com"
            self.remote = f"https://{host}/{repository}"

    def _read_call(self, call: Record) -> None:
        id, given = self.call_id(call.get("toolCallId")), call.get("arguments")
        if call.get("toolName") == "apply_patch":
            self.patch(id, "\n".join(strings(given)))
        elif kind := _TOOLS.get(string(call.get("toolName"))):
            self.act(id, kind, mapping(given).get("command" if kind == "command" else "path"))

    def _read_result(self, record: Record, data: Record) -> None:
        output = prose(mapping(data.get("result")).get("content"))
        self.recall(output)
        output = _HOOK_CONTEXT.split(output, maxsplit=1)[0]
        call_id = name(data.get("toolCallId"))
        id = self.call_id(call_id)
        if exited := EXIT_CODE.search(output[-200:]):
            self.end(id, public(output).removesuffix(exited[0]), failed=exited[1] != "0")
        elif data.get("success") is False or self.calls.get(id) == "command":
            self.cancel(id)  # it was refused, or goes on in the background
        else:
            self.end(id, output, failed=False)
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
