"""Codex: ~/.codex/sessions/<date>/rollout-*.jsonl.

Speech is taken from events. Response items repeat it, mixed with machine text, and are all that
the files of 2025 have.
"""

import glob
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import zstandard

from ..clean import inside, public
from ..records import FRAME_TAG, Action, Message
from .codex_tools import CALLS, OUTPUTS, CodexTools
from .fields import Record, mapping, mappings, name, prose, string
from .lines import embedded, records_between
from .reader import UUID_CHARS

_PLAN_TAGS = re.compile(r"</?proposed_plan>")
_DIRECTIVE = re.compile(r"^::[a-z-]+\{.*\}$", re.MULTILINE)  # an order to the desktop app
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@")
_RECAP_HEADER = re.compile(r"\AAnother language model started to solve this problem[^\n]*")
_FOLDER = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")
_QUESTION_REPLY = "send_user_message_question_reply"
_IMPORTED_TURN = "external-import-turn-"
_BARE_HEADER = {"id", "timestamp", "instructions", "git", "cwd"}
_INSTRUCTIONS = "# AGENTS.md instructions"

_FRAME = FRAME_TAG.encode()
_NOISE = re.compile(
    rb'"type": ?"(function_call_output|custom_tool_call_output|reasoning|message|token_count'
    rb'|exec_command_end|patch_apply_end|world_state)"'
)


@dataclass
class Codex(CodexTools):
    client = "codex"

    subagent: bool = False
    bare: bool = False  # a file of 2025, whose records have no envelope
    stamped: bool = False  # the client has put its id on a prompt, as it does when one is typed
    imported: bool = False  # the turn is a copy of another client's
    turn: str = ""  # its UUID, which a fork keeps when it replays the turn
    said_in_turn: int = 0

    @staticmethod
    def recognises(record: Record) -> bool:
        kinds = ("session_meta", "turn_context", "response_item", "event_msg")
        return (record.get("type") in kinds and "payload" in record) or (
            {"id", "timestamp"} <= record.keys() <= _BARE_HEADER
        )

    def is_noise(self, line: bytes) -> bool:
        noise = _NOISE.search(line)
        if not noise or self.unfinished or not self.heard or self.bare or _FRAME in line:
            return False
        match noise[1]:
            case b"function_call_output" | b"custom_tool_call_output":
                return not (rb"\"answers\"" in line or self.running or any(self.calls.values()))
            case b"exec_command_end":
                return b'"read"' not in line and not self.awaits(line)
            case b"message":
                return b'"replacement_history"' not in line and b"<cwd>" not in line
        return True

    def read(self, record: Record) -> None:
        kind, payload = record.get("type"), mapping(record.get("payload"))
        if not self.session:  # a fork repeats its parent's header later on
            self.bare = "payload" not in record
            self._read_header(record if self.bare else payload if kind == "session_meta" else {})
            self._revert(_kept_until(record))
        if self.subagent or ("ordinal" in record and _is_past(record, self._reverted_at)):
            return
        self.note_time(record.get("timestamp"))
        if kind == "turn_context":
            self.move(payload.get("cwd"))
            self._enter_turn(payload)
        elif kind == "event_msg":
            self._read_event(payload)
        elif kind == "compacted":
            self.compact()
            recap = _RECAP_HEADER.sub("", public(string(payload.get("message"))))
            checksum = zlib.crc32(recap.encode(errors="replace"))
            self.recap(f"{self.turn or self.session}:recap-{checksum:08x}", recap)
        elif kind == "response_item" or "payload" not in record:
            self._read_response_item(payload or record)
        else:
            self._pass_over(payload)

    def _read_header(self, header: Record) -> None:
        self.session = name(header.get("id")) or self.source.session_id()
        self.note_time(header.get("timestamp"))
        self.cwd, git = name(header.get("cwd")) or None, mapping(header.get("git"))
        self.remote = _CREDENTIALS.sub("", name(git.get("repository_url"))) or None
        self.branch = name(git.get("branch")) or None
        self.subagent = "subagent" in mapping(header.get("source"))
        self.paginated = header.get("history_mode") == "paginated"
        if header.get("source") in ("exec", "mcp") or header.get("originator") == "codex_exec":
            self.author = "script"

    def _enter_turn(self, payload: Record) -> None:
        if turn := name(payload.get("turn_id")):
            self.imported = turn.startswith(_IMPORTED_TURN)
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
                self.imported |= name(event.get("turn_id")).startswith(_IMPORTED_TURN)
                self._read_item(item)
            case {"type": "exec_command_end"}:
                self.read_execution(self.call_id(event.get("call_id")), event)
            case {"type": "thread_name_updated"}:
                self.title(string(event.get("thread_name")))
            case {"type": "task_complete"}:
                self.unfinished, self.imported = "", False
                self.missed |= bool(event.get("last_agent_message"))
            case {"type": "turn_aborted"}:
                self.interrupt()
            case {"type": "thread_rolled_back", "num_turns": int(count)}:
                self.rewind_turns(count)
            case _:
                self._pass_over(event)

    def _pass_over(self, record: Record) -> None:
        speaks = any(record.get(key) for key in ("message", "text", "content"))
        self.missed |= speaks and not string(record.get("type")).endswith(("error", "warning"))

    def _read_item(self, item: Record) -> None:
        match item.get("type"):
            case "UserMessage":
                self.paginated, typed = True, bool(item.get("client_id"))
                if typed or self.stamped:  # a thread can be resumed in the other way
                    self.stamped, self.author = True, "person" if typed else "script"
                self._prompt(item, prose(item.get("content")))
            case "AgentMessage":
                self._reply(item, prose(item.get("content")))
            case "Plan":
                self.say(self._id(item), "plan", string(item.get("text")))
            case "CommandExecution":
                self.read_execution(self.call_id(item.get("id")), item)
            case "FileChange" if item.get("status") not in ("failed", "declined"):
                if (id := self.call_id(item.get("id"))) not in self.calls:
                    self.change(id, mapping(item.get("changes")))
            case _:
                self._pass_over(item)

    def _read_response_item(self, item: Record) -> None:
        kind = item.get("type")
        if kind in (*CALLS, "web_search_call"):
            self.unfinished = ""
            if not self.imported:
                self.read_call(item)
        elif kind in OUTPUTS:
            self.recall(item.get("output"))
            self.read_output(item)
            if '"answers"' in (output := string(item.get("output"))):
                self._read_answers(name(item.get("call_id")), embedded(output))
        elif kind == "message":
            self._read_message(item, prose(item.get("content")))
        else:
            self._pass_over(item)

    def _read_message(self, item: Record, text: str) -> None:
        role = item.get("role")
        if role == "developer":
            self.recall(item.get("content"))
        elif role == "assistant":
            self.missed = True
            if self.bare:
                self._reply({"phase": "final_answer"}, text)
        elif role == "user" and text.startswith("<environment_context>"):
            folder = _FOLDER.search(inside("environment_context", text))
            self.move(folder and folder[1].strip())
        if role == "user" and self.bare and not text.startswith(_INSTRUCTIONS):
            self._prompt({}, text)

    def _read_answers(self, call_id: str, output: Record) -> None:
        if not call_id or not (answers := mapping(output.get("answers"))):
            return
        for record in self.source.look_back(call_id):
            call = mapping(record.get("payload"))
            if call.get("name") == "request_user_input" and call.get("call_id") == call_id:
                questions = mappings(embedded(string(call.get("arguments"))).get("questions"))
                chosen = (mapping(answers.get(string(each.get("id")))) for each in questions)
                asked = (string(each.get("question")) for each in questions)
                given = (prose(each.get("answers")) for each in chosen)
                self.answer(self._id({}), zip(asked, given, strict=True))

    def _prompt(self, item: Record, text: str) -> None:
        self.start_turn(str(self.offset))
        self.recall(text)
        if self.imported:
            self._drop_copy(item)
        elif text.lstrip().startswith(f"<{_QUESTION_REPLY}>"):
            self.answer(self._id(item), _replies(inside(_QUESTION_REPLY, text)))
        else:
            self.say(self._id(item), "prompt", text)

    def _reply(self, item: Record, text: str) -> None:
        if "::" in text:
            text = _DIRECTIVE.sub("", public(text))
        if self.imported:
            self._drop_copy(item)
        elif "<proposed_plan>" in text:
            self.say(self._id(item), "plan", _PLAN_TAGS.sub("", text))
        else:
            self.say(self._id(item), "reply", text, finished=item.get("phase") == "final_answer")

    def _drop_copy(self, item: Record) -> None:
        """The other client's own transcript has it. Release 1.0 stored it a second time."""
        self.heard = True
        self.take_back([self._id(item)])

    def _id(self, item: Record) -> str:
        if len(id := name(item.get("id"))) >= UUID_CHARS:
            return id
        if not self.turn:
            return self.next_id()
        self.said_in_turn += 1
        return f"{self.turn}:#{self.said_in_turn}"

    # A revert leaves the thread's file as it is, and starts another whose header says how much is
    # kept. Either file may be read first.

    @cached_property
    def _rollouts(self) -> tuple[list[Path], list[Path]]:
        """The thread's files before this one, and those after it."""
        path = self.source.path
        if self.session not in path.name:
            return [], []
        dated = all(part.isdigit() for part in path.parts[-4:-1])
        root, days = (path.parents[3], "*/*/*/") if dated else (path.parent, "")
        found = root.glob(f"{days}rollout-*{glob.escape(self.session)}*.jsonl*")
        ranks = {each: self._rank(each) for each in found}
        own = self._rank(path)
        return [p for p in ranks if ranks[p] < own], [p for p in ranks if ranks[p] > own]

    def _rank(self, path: Path) -> tuple[bool, str]:
        return f"{self.session}_" in path.name, path.name.partition(".")[0]

    @cached_property
    def _reverted_at(self) -> int:
        headers = (next(_records(path), (0, {}))[1] for path in self._rollouts[1])
        return min(map(_kept_until, filter(None, headers)), default=sys.maxsize)

    def _revert(self, end: int) -> None:
        for path in self._rollouts[0] if self._rank(self.source.path)[0] else ():
            reader, ids = self.afresh().begin(self.source), []
            for number, (_, record) in enumerate(_records(path)):
                past = _is_past({"ordinal": number} | record, end)
                record.pop("ordinal", None)
                reader.read(record)
                ids += [e.id for _, e in reader.events if past and isinstance(e, Message | Action)]
                reader.events.clear()
            self.take_back(id for id in ids if id != f"{self.session}:title")


def _records(path: Path) -> Iterator[tuple[int, Record]]:
    with suppress(FileNotFoundError, zstandard.ZstdError):
        yield from records_between(path, 0, sys.maxsize)


def _kept_until(header: Record) -> int:
    end = mapping(mapping(header.get("payload")).get("history_base")).get("end_ordinal_exclusive")
    return end if isinstance(end, int) else 0


def _is_past(record: Record, end: int) -> bool:
    return isinstance(record["ordinal"], int) and record["ordinal"] >= end


def _replies(text: str) -> list[tuple[str, str]]:
    value = embedded(f'{{"replies": {text}}}').get("replies")
    return [
        (string(each.get("question")), prose(each.get("answer") or each.get("answers")))
        for each in mappings(value) or [mapping(value) or {"answer": text}]
    ]
