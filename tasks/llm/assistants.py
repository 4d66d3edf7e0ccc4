"""One question to the user's own assistant, run with no tools, hooks, MCP or saved transcript."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from .question import Question, Reply, Unavailable, quotable

USUAL_FOLDERS = ("~/.local/bin", "/opt/homebrew/bin", "/usr/local/bin")
# A hook may have started the daemon, which must not pass for that hook's conversation.
OF_A_CONVERSATION = ("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT")
CODEX_FEATURES = """
    hooks shell_tool unified_exec shell_snapshot apps plugins multi_agent memories goals sleep_tool
    tool_suggest view_image image_generation browser_use computer_use unbounded_connection_retries
"""
CODEX_SETTINGS = """
    approval_policy="never" web_search="disabled" model_reasoning_effort="low" notify=[]
    agents.enabled=false skills.include_instructions=false project_doc_max_bytes=0
    include_permissions_instructions=false include_environment_context=false
    include_collaboration_mode_instructions=false tools.update_plan.enabled=false
    tools.experimental_request_user_input.enabled=false
"""


@dataclass(frozen=True)
class Assistant(ABC):
    model: str
    folders: Sequence[str]  # where its program may be, since a service's PATH is not the shell's

    program: ClassVar[str]
    overhead: ClassVar[int]  # about the tokens that the program adds to a question

    def complete(self, question: Question) -> Reply:
        with tempfile.TemporaryDirectory(prefix="claude-mem-") as empty:
            return self._ask(question, Path(empty))

    @abstractmethod
    def _ask(self, question: Question, folder: Path) -> Reply: ...

    def _run(
        self, arguments: list[str], question: Question, folder: Path, **variables: str
    ) -> tuple[str, str]:
        """What the program printed, and its last complaint."""
        path = [*self.folders, *os.get_exec_path(), *map(os.path.expanduser, USUAL_FOLDERS)]
        kept = {name: one for name, one in os.environ.items() if name not in OF_A_CONVERSATION}
        # Claude Code would attach the file that an @ names, and Codex the skill that a $ does.
        material = question.material.replace("@", r"\u0040").replace("$", r"\u0024")
        try:
            process = subprocess.Popen(
                [self.program, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=kept | variables | {"PATH": os.pathsep.join(path)},
                encoding="utf-8",
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            advice = "add its folder to `llm_program_folders`"
            raise Unavailable(f"cannot run `{self.program}`: {error.strerror}; {advice}") from error
        with process:
            try:
                printed, complaints = process.communicate(material, question.seconds)
            except subprocess.TimeoutExpired as error:
                os.killpg(process.pid, signal.SIGKILL)
                raise Unavailable(f"`{self.program}` gave no answer in time") from error
        errors = [line for line in complaints.splitlines() if line.lower().startswith("error")]
        return printed, errors[0] if errors else complaints.strip().rpartition("\n")[2]

    def _failed(self, reason: str, question: Question) -> Unavailable:
        advice = "it is asked again later; see that it is logged in and up to date"
        return Unavailable(f"`{self.program}` failed ({quotable(reason, question)}); {advice}")


class ClaudeCode(Assistant):
    program, overhead = "claude", 700

    def _ask(self, question: Question, folder: Path) -> Reply:
        arguments = [
            *["-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"],
            *["--tools", "", f"--model={self.model}", "--output-format", "json"],
            *["--system-prompt", question.instructions_with_schema],
        ]
        printed, complaint = self._run(
            arguments,
            question,
            folder,
            MAX_THINKING_TOKENS="0",
            CLAUDE_CODE_MAX_OUTPUT_TOKENS=str(question.answer_tokens),
        )
        result = _by_type(printed).get("result", {})
        usage = result.get("usage", {})
        tokens = sum(count for name, count in usage.items() if name.endswith("put_tokens"))
        if result.get("is_error", True) and not usage.get("output_tokens"):
            raise self._failed(result.get("result") or complaint, question)
        return Reply(result.get("result", ""), tokens, result.get("stop_reason") == "max_tokens")


class Codex(Assistant):
    program, overhead = "codex", 3200

    def _ask(self, question: Question, folder: Path) -> Reply:
        (instructions := folder / "instructions.md").write_text(
            question.instructions, encoding="utf-8"
        )
        (folder / "schema.json").write_text(json.dumps(question.schema), encoding="utf-8")
        disabled = [f"--disable={feature}" for feature in CODEX_FEATURES.split()]
        printed, complaint = self._run(["mcp", "list", "--json", *disabled], question, folder)
        try:
            servers = [json.dumps(one["name"], ensure_ascii=False) for one in json.loads(printed)]
        except ValueError as error:
            raise self._failed(complaint, question) from error
        settings = [
            *CODEX_SETTINGS.split(),
            f"model_instructions_file={json.dumps(str(instructions), ensure_ascii=False)}",
            "mcp_servers={" + ",".join(name + "={enabled=false}" for name in servers) + "}",
        ]
        arguments = [
            *["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only", "--json"],
            *["--output-schema=schema.json", *disabled, *(f"--config={one}" for one in settings)],
            *([f"--model={self.model}"] if self.model else []),
        ]
        printed, complaint = self._run([*arguments, "-"], question, folder)
        events = _by_type(printed)
        if "turn.completed" not in events:
            reason = events.get("turn.failed", {}).get("error", {}).get("message")
            raise self._failed(reason or complaint, question)
        usage = events["turn.completed"]["usage"]
        answer = events.get("item.completed", {}).get("item", {}).get("text", "")
        return Reply(answer, usage["input_tokens"] + usage["output_tokens"])


def _by_type(printed: str) -> dict[str, Any]:
    """The last event of each type, among lines of JSON that each hold one event or a list."""
    events: dict[str, Any] = {}
    for line in printed.split("\n"):
        with contextlib.suppress(ValueError, LookupError, TypeError):
            found = json.loads(line)
            events |= {one["type"]: one for one in (found if isinstance(found, list) else [found])}
    return events
