"""Codex's commands and patches, which each of its versions records in another way."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from ..clean import public
from .fields import Record, mapping, mappings, name, prose, string
from .lines import embedded
from .reader import CALLS_KEPT, Reader, keep_last
from .tools import command_line

CALLS = ("function_call", "custom_tool_call", "local_shell_call")
OUTPUTS = ("function_call_output", "custom_tool_call_output")

_SHELLS = ("exec_command", "shell", "shell_command", "container.exec", "local_shell")
_APPLY_PATCH = re.compile(r"(?:cd \S+ && )?apply_?patch\b")
_HEADER_END = re.compile(r"^Output:\n?", re.MULTILINE)
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,20})$", re.MULTILINE)
# A call in the JavaScript of the `exec` tool, where its argument is a literal.
_SCRIPTED = re.compile(
    r"""tools\.(?:exec_command|shell_command|apply_patch)\(\s*+(?:\{\s*+["']?(?:cmd|command)["']?"""
    r"""\s*+:\s*+)?("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"""
)


@dataclass
class CodexTools(Reader):
    paginated: bool = False  # every command and patch has an event of its own
    # From a process that is still running, and from the calls that poll it, to its command.
    running: dict[str, str] = field(default_factory=dict)

    def read_call(self, call: Record) -> None:
        id, tool = self.call_id(call.get("call_id") or call.get("id")), call.get("name")
        raw = string(call.get("input") or call.get("arguments"))
        given = mapping(call.get("action")) or embedded(raw)
        if tool == "apply_patch":
            self.patch(id, string(given.get("input")) or raw)
        elif tool in _SHELLS or call.get("type") == "local_shell_call":
            command = command_line(given.get("cmd") or given.get("command"))
            if _APPLY_PATCH.match(command):
                self.patch(id, command.replace("'***", "\n***"), given.get("workdir"))
            else:
                self.act(id, "command", command)
        elif tool == "write_stdin":
            self._await(id, self.running.get(str(given.get("session_id")), ""))
        elif tool == "exec" and id and not self.paginated:
            for number, literal in enumerate(_SCRIPTED.findall(public(raw))):
                if (text := _unquoted(literal)).startswith("*** Begin Patch"):
                    self.patch(f"{id}#patch{number}", text)
                else:
                    self.act(f"{id}#{number}", "command", text)

    def read_output(self, item: Record) -> None:
        id, output = self.call_id(item.get("call_id")), item.get("output")
        id = self.running.pop(id, id)
        if commands := [each for each in self.calls if each.rpartition("#")[0] == id]:
            self._read_script_output([c for c in commands if self.calls[c] == "command"], output)
        if not self.calls.get(id):
            return
        text = public(prose(output) or string(mapping(output).get("content")))
        header, *body = _HEADER_END.split(text, maxsplit=1)
        result = embedded(text)
        if (code := mapping(result.get("metadata")).get("exit_code")) is not None:
            self.end(id, string(result.get("output")), failed=code != 0)
        elif body and (exited := _EXIT_CODE.search(header)):
            self.end(id, body[0], failed=exited[1] != "0")
        elif body and (process := _RUNNING.search(header)):
            self._await(process[1], id)
        elif self.calls[id] == "change" and text.startswith("Success"):
            self.end(id, text, failed=False)
        elif self.calls[id] == "change" or not self.paginated:
            self.cancel(id)

    def _read_script_output(self, commands: list[str], output: object) -> None:
        """A script prints what it likes, so results count only if each command has one."""
        printed = (embedded(string(block.get("text"))) for block in mappings(output))
        results = [result for result in printed if "exit_code" in result]
        for id, result in zip(commands, results, strict=False):
            if len(results) == len(commands):
                self.end(id, string(result.get("output")), failed=result["exit_code"] != 0)
        for id in commands:
            self.cancel(id)

    def read_execution(self, id: str, run: Record) -> None:
        """The event at a command's end, which also names the files that it read."""
        if run.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        if self.paginated:
            self.act(id, "command", command_line(run.get("command")))
        if not isinstance(code := run.get("exit_code"), int) or run.get("status") == "declined":
            return
        self.end(id, string(run.get("aggregated_output")), failed=code != 0)
        folder = name(run.get("cwd"))
        folder = unquote(folder.removeprefix("file://")) if folder.startswith("file://") else folder
        for number, part in enumerate(mappings(run.get("parsed_cmd")) if id and not code else ()):
            if part.get("type") == "read":
                self.act(f"{id}/{number}", "read", part.get("path"), folder)

    def _await(self, key: str, command: str) -> None:
        if command:
            self.running[key] = command
            keep_last(self.running, CALLS_KEPT)


def _unquoted(literal: str) -> str:
    try:
        return string(json.loads(literal, strict=False))
    except ValueError:
        return re.sub(r"\\(.)", lambda pair: "\n" if pair[1] == "n" else pair[1], literal[1:-1])
