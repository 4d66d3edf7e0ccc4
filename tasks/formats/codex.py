"""Codex: ~/.codex/sessions/<date>/rollout-*.jsonl.

Speech is taken from events. Response items repeat it, mixed with machine text.
"""

import re
from dataclasses import dataclass

from ..clean import public
from ..records import FRAME_TAG
from .fields import Record, mapping, mappings, name, prose, string
from .lines import parse_line
from .reader import UUID_CHARS, Reader

_IDE_REQUEST = "## My request for Codex:"
_PLAN_TAGS = re.compile(r"</?proposed_plan>")
_DIRECTIVE = re.compile(r"^::[a-z-]+\{.*\}$", re.MULTILINE)  # an order to the desktop app
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
_TOOL_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")

_FRAME = FRAME_TAG.encode()
_NOISE = re.compile(
    rb'"type": ?"(function_call_output|function_call|custom_tool_call(?:_output)?|reasoning'
    rb'|message|token_count|exec_command_end|patch_apply_end|world_state|CommandExecution)"'
)


@dataclass
class Codex(Reader):
    client = "codex"

    subagent: bool = False
    turn: str = ""  # its UUID, which a fork keeps when it replays the turn
    said_in_turn: int = 0

    @staticmethod
    def recognises(record: Record) -> bool:
        kinds = ("session_meta", "turn_context", "response_item", "event_msg")
        return record.get("type") in kinds and "payload" in record

    def is_noise(self, line: bytes) -> bool:
        noise = _NOISE.search(line)
        if not noise or self.unfinished or _FRAME in line:
            return False
        if noise[1] == b"function_call_output":
            return rb"\"answers\"" not in line
        return noise[1] != b"message" or b'"replacement_history"' not in line

    def read(self, record: Record) -> None:
        kind, payload = record.get("type"), mapping(record.get("payload"))
        if not self.session:  # a fork repeats its parent's header later on
            self._read_header(payload if kind == "session_meta" else {})
        if self.subagent:
            return
        if kind in ("turn_context", "event_msg"):
            self.note_time(record.get("timestamp"))
        if kind == "turn_context":
            self.cwd = self.cwd or name(payload.get("cwd")) or None
            self._enter_turn(payload)
        elif kind == "event_msg":
            self._read_event(payload)
        elif kind == "response_item":
            self._read_response_item(payload, record.get("timestamp"))
        elif kind == "compacted":
            self.note_time(record.get("timestamp"))
            self.compact()

    def _read_header(self, header: Record) -> None:
        self.session = name(header.get("id")) or self.source.session_id()
        self.cwd = name(header.get("cwd")) or None
        remote = name(mapping(header.get("git")).get("repository_url"))
        self.remote = _CREDENTIALS.sub("", remote) or None
        self.subagent = "subagent" in mapping(header.get("source"))

    def _enter_turn(self, payload: Record) -> None:
        turn = name(payload.get("turn_id"))
        if len(turn) >= UUID_CHARS and turn != self.turn:
            self.turn, self.said_in_turn = turn, 0

    def _read_event(self, event: Record) -> None:
        match event:
            case {"type": "task_started"}:
                self._enter_turn(event)
            case {"type": "user_message", "message": str(text)}:
                self._prompt(event, text)
            case {"type": "agent_message", "message": str(text)}:
                self._reply(event, text)
            case {"type": "item_completed", "item": dict(item)}:
                self._read_item(item)
            case {"type": "task_complete"}:
                self.unfinished = ""
            case {"type": "turn_aborted"}:
                self.interrupt()
            case {"type": "thread_rolled_back", "num_turns": int(count)}:
                self.rewind_turns(count)

    def _read_item(self, item: Record) -> None:
        match item.get("type"):
            case "UserMessage":
                self._prompt(item, prose(item.get("content")))
            case "AgentMessage":
                self._reply(item, prose(item.get("content")))
            case "Plan":
                self.say(self._id(item), "plan", string(item.get("text")))

    def _read_response_item(self, item: Record, time: object) -> None:
        kind = item.get("type")
        if kind in _TOOL_CALLS:
            self.unfinished = ""
        elif kind == "message" and item.get("role") == "developer":
            self.recall(item.get("content"))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self.recall(item.get("output"))
            if '"answers"' in (output := string(item.get("output"))):
                self._read_answers(name(item.get("call_id")), _embedded(output), time)

    def _read_answers(self, call_id: str, output: Record, time: object) -> None:
        if not call_id or not (answers := mapping(output.get("answers"))):
            return
        for record in self.source.look_back(call_id):
            call = mapping(record.get("payload"))
            if call.get("name") == "request_user_input" and call.get("call_id") == call_id:
                questions = mappings(_embedded(string(call.get("arguments"))).get("questions"))
                chosen = (mapping(answers.get(string(each.get("id")))) for each in questions)
                asked = (string(each.get("question")) for each in questions)
                given = (prose(each.get("answers")) for each in chosen)
                self.note_time(time)
                self.answer(self._id({}), zip(asked, given, strict=True))

    def _prompt(self, item: Record, text: str) -> None:
        self.start_turn(str(self.offset))
        self.recall(text)
        if _IDE_REQUEST in text:
            text = public(text).rpartition(_IDE_REQUEST)[2]
        self.say(self._id(item), "prompt", text)

    def _reply(self, item: Record, text: str) -> None:
        if "::" in text:
            text = _DIRECTIVE.sub("", public(text))
        if "<proposed_plan>" in text:
            self.say(self._id(item), "plan", _PLAN_TAGS.sub("", text))
        else:
            self.say(self._id(item), "reply", text, finished=item.get("phase") == "final_answer")

    def _id(self, item: Record) -> str:
        if len(id := name(item.get("id"))) >= UUID_CHARS:
            return id
        if not self.turn:
            return self.next_id()
        self.said_in_turn += 1
        return f"{self.turn}:#{self.said_in_turn}"


def _embedded(text: str) -> Record:
    """A JSON object that was written as a string."""
    records, _ = parse_line(text.encode(errors="replace"))
    return records[0] if records else {}
