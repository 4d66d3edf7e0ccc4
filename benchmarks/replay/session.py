"""What Claude Code writes to a transcript, and sends to its hooks, in one session."""

import json
import re
import uuid
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.harness import Home, Transcript
from claude_mem.client.protocol import Json

SLASH_COMMAND = re.compile(r"/([\w:-]+)(?:\s+(.*))?", re.DOTALL)
# Other assistants' tools, by the names that Claude Code has for them.
TOOLS = {
    "apply_patch": "Edit",
    "edit": "Edit",
    "write": "Write",
    "read": "Read",
    "ReadFile": "Read",
    "grep": "Grep",
    "glob": "Glob",
}


class Session:
    """Records are held until the next hook, so that the daemon wakes once for all of them."""

    def __init__(self, home: Home, project: Path, id: str, branch: str | None) -> None:
        self._home, self._project, self._branch = home, project, branch
        folder = home.transcripts / re.sub(r"\W", "-", str(project))
        self._transcript = Transcript(folder, project, id)
        self._unwritten: list[Json] = []
        self._last: str | None = None
        self._prompt_id = str(uuid.uuid4())

    def flush(self) -> None:
        if self._unwritten:
            self._transcript.append(self._unwritten)
            self._unwritten = []

    def stdin(self, hook: str, **fields: object) -> Json:
        return {
            "session_id": self._transcript.session,
            "transcript_path": str(self._transcript.path),
            "cwd": str(self._project),
            "hook_event_name": hook,
            **fields,
        }

    def prompt_stdin(self, event: Json) -> Json:
        """Begins a turn."""
        self._prompt_id = str(uuid.uuid4())
        return self.stdin("UserPromptSubmit", prompt_id=self._prompt_id, prompt=event["text"])

    def failure_stdin(self, event: Json) -> Json:
        call = self._tool_use(event)
        return self.stdin(
            "PostToolUseFailure",
            prompt_id=self._prompt_id,
            tool_name=call["name"],
            tool_input=call["input"],
            tool_use_id=call["id"],
            error=event.get("output", ""),
        )

    def run_hook(self, stdin: Json) -> str:
        """What the hook injects."""
        self.flush()
        reply = self._home.ask("hook", client="claude-code", stdin=json.dumps(stdin).encode())
        printed = json.loads(reply["stdout"] or "{}")
        return str(printed.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def injection(self, stdin: Json, text: str) -> None:
        if not text:
            return
        hook, tool = stdin["hook_event_name"], stdin.get("tool_name")
        attachment = {
            "type": "hook_additional_context",
            "content": [text],
            "hookName": f"{hook}:{tool}" if tool else hook,
            "toolUseID": stdin.get("tool_use_id", hook),
            "hookEvent": hook,
        }
        self._add("attachment", attachment=attachment)

    def prompt(self, event: Json) -> None:
        text = event["text"]
        if command := SLASH_COMMAND.fullmatch(text):
            name, arguments = command.groups("")
            text = (
                f"<command-message>{name}</command-message>\n"
                f"<command-name>/{name}</command-name>\n"
                f"<command-args>{arguments}</command-args>"
            )
        typed = {"origin": {"kind": "human"}, "promptSource": "typed", "turnOrigin": "human"}
        self._user(text, uuid=event["id"], **typed)

    def reply(self, event: Json, before_tool: bool) -> None:
        block = {"type": "text", "text": event["text"]}
        self._assistant(event, block, "tool_use" if before_tool else "end_turn")

    def call(self, event: Json) -> None:
        self._assistant(event, self._tool_use(event), "tool_use")

    def result(self, event: Json) -> None:
        block = {
            "tool_use_id": self._tool_use(event)["id"],
            "type": "tool_result",
            "content": event.get("output", ""),
            "is_error": event["error"],
        }
        self._user([block], sourceToolAssistantUUID=event["id"])

    def compaction(self, event: Json) -> None:
        self._add(
            "system",
            parentUuid=None,
            logicalParentUuid=self._last,
            subtype="compact_boundary",
            content="Conversation compacted",
            compactMetadata={"trigger": "auto"},
        )
        self._user(
            event["text"], uuid=event["id"], isVisibleInTranscriptOnly=True, isCompactSummary=True
        )

    def _tool_use(self, event: Json) -> Json:
        given = dict(event["input"])
        name = "Bash" if "command" in given else TOOLS.get(event["name"], event["name"])
        if path := given.pop("file_path", None):
            given["path" if name in ("Grep", "Glob") else "file_path"] = str(self._project / path)
        return {"type": "tool_use", "id": f"toolu_{event['id']}", "name": name, "input": given}

    def _user(self, content: str | list[Json], **fields: object) -> None:
        message = {"role": "user", "content": content}
        self._add("user", promptId=self._prompt_id, message=message, **fields)

    def _assistant(self, event: Json, block: Json, stop_reason: str) -> None:
        message = {
            "id": f"msg_{event['id']}",
            "type": "message",
            "role": "assistant",
            "content": [block],
            "stop_reason": stop_reason,
        }
        self._add("assistant", uuid=event["id"], message=message)

    def _add(self, type: str, **fields: object) -> None:
        record: Json = {
            "parentUuid": self._last,
            "isSidechain": False,
            "type": type,
            "uuid": str(uuid.uuid4()),
            "timestamp": datetime.now(UTC).isoformat().replace("+00:00", "Z"),
            **fields,
            "userType": "external",
            "entrypoint": "cli",
            "cwd": str(self._project),
            "sessionId": self._transcript.session,
            "version": "2.1.358",
            "gitBranch": self._branch or "",
        }
        self._last = record["uuid"]
        self._unwritten.append(record)
