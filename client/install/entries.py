"""What we add to an assistant's settings: hooks, an MCP server or a plugin that is both."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..paths import APP, LOCATION_VARIABLES, Paths
from ..protocol import Json
from .document import Document, Keys
from .invocations import MODULE, command, environment, hook_command, hook_parts
from .script_document import ScriptDocument

GONE = "the program that it runs has gone"
ELSEWHERE = "it leads to another claude-mem folder than this shell does"


@dataclass(frozen=True)
class Hooks:
    """Each event lists groups of handlers, as in Claude Code."""

    client: str
    timeouts: Mapping[str, int]  # for each event, in the client's unit
    paths: Paths
    after_command: str  # the event that shows a failed command
    shell_tool: str
    label = "hooks"

    def describe(self) -> str:
        return f"hooks on {', '.join(self.timeouts)}: {hook_command(self.client, self.paths)}"

    def is_in(self, document: Document) -> bool:
        return bool(self.handlers(document))

    def add(self, document: Document) -> None:
        line = hook_command(self.client, self.paths)
        for event, timeout in self.timeouts.items():
            if not isinstance(listed := document.object_at("hooks").get(event, []), list):
                raise ValueError(f"`{event}` should be a list")
            ours = {keys: old for keys, old in self.handlers(document).items() if keys[1] == event}
            if not ours:
                handler = {"type": "command", "command": line, "timeout": timeout}
                only = {"matcher": self.shell_tool} if event == self.after_command else {}
                document.put(("hooks", event, len(listed)), only | self._listed(handler))
            for keys, old in ours.items():
                if old != line:
                    document.put((*keys, "command"), line)

    def _listed(self, handler: Json) -> Json:
        return {"hooks": [handler]}

    def remove(self, document: Document) -> None:
        for keys in reversed(self.handlers(document)):
            group = document.data()["hooks"][keys[1]][keys[2]]
            document.remove(keys if len(group.get("hooks", [])) > 1 else keys[:3])

    def fault(self, document: Document) -> str | None:
        for line in self.handlers(document).values():
            if fault := _fault_of_hook(line, self.paths):
                return fault
        missing = self.missing(document) - {self.after_command}
        return f"there is no hook on {', '.join(sorted(missing))}" if missing else None

    def missing(self, document: Document) -> set[str]:
        return self.timeouts.keys() - {keys[1] for keys in self.handlers(document)}

    def handlers(self, document: Document) -> dict[Keys, str]:
        """Where our handlers are, and their commands."""
        found: dict[Keys, Json] = {}
        for event, groups in document.object_at("hooks").items():
            for number, group in _objects(groups):
                found["hooks", event, number] = group
                for place, handler in _objects(group.get("hooks")):
                    found["hooks", event, number, "hooks", place] = handler
        lines = {keys: str(handler.get("command")) for keys, handler in found.items()}
        return {keys: line for keys, line in lines.items() if hook_parts(line)}


class FlatHooks(Hooks):
    """Each event lists its handlers, in a file with a version, as in Cursor and Copilot CLI."""

    def add(self, document: Document) -> None:
        if not document.data():
            document.put(("version",), 1)
        super().add(document)

    def _listed(self, handler: Json) -> Json:
        return handler

    def remove(self, document: Document) -> None:
        super().remove(document)
        if document.was_empty() and document.data() == {"version": 1}:
            document.remove(("version",))


@dataclass(frozen=True)
class McpServer:
    """A server of our name that the user wrote is theirs, and is neither changed nor removed."""

    group: str = "mcpServers"
    flags: list[str] = field(default_factory=list)
    label = "MCP server"

    def describe(self) -> str:
        return f"MCP server {APP}: {shlex.join(command('mcp', *self.flags))}"

    def is_in(self, document: Document) -> bool:
        return APP in document.object_at(self.group)

    def add(self, document: Document) -> None:
        old = document.object_at(self.group, APP)
        if self.is_in(document) and not _is_ours(old):
            if APP in f"{old.get('command')} {old.get('args')}":
                return
            raise ValueError(f"another program's MCP server is named `{APP}`")
        variables = document.object_at(self.group, APP, "env")
        theirs = {name: one for name, one in variables.items() if name not in LOCATION_VARIABLES}
        program, *arguments = command("mcp", *self.flags)
        new = old | {"command": program, "args": arguments, "env": theirs | environment()}
        if new != old:
            document.put((self.group, APP), new)

    def remove(self, document: Document) -> None:
        if _is_ours(document.object_at(self.group, APP)):
            document.remove((self.group, APP))

    def fault(self, document: Document) -> str | None:
        if not _is_ours(server := document.object_at(self.group, APP)):
            return None
        if not os.path.exists(str(server.get("command"))):
            return GONE
        theirs, ours = document.object_at(self.group, APP, "env"), environment()
        same = all(theirs.get(name) == ours.get(name) for name in ("HOME", "CLAUDE_MEM_HOME"))
        return None if same else ELSEWHERE


@dataclass(frozen=True)
class Plugin:
    """OpenCode's. It adds the MCP server too, as the two versions' config files differ."""

    paths: Paths
    label = "plugin"

    def describe(self) -> str:
        hook = hook_command("opencode", self.paths)
        return f"a plugin that adds the {McpServer().describe()}\n    and runs the hook: {hook}"

    def is_in(self, document: Document) -> bool:
        return hook_parts(str(document.data().get("hook"))) is not None

    def add(self, document: Document) -> None:
        if document.text and not self.is_in(document):
            raise ValueError("it is another program's plugin")
        server = {"command": command("mcp"), "environment": environment()}
        document.put((), {"hook": hook_command("opencode", self.paths), "mcp": server})

    def remove(self, document: Document) -> None:
        if self.is_in(document):
            document.remove(())

    def fault(self, document: Document) -> str | None:
        return _fault_of_hook(document.data()["hook"], self.paths)

    def is_current(self, document: Document) -> bool:
        (fresh := ScriptDocument("")).put((), document.data())
        return fresh.text == document.text


Entry = Hooks | McpServer | Plugin


def _fault_of_hook(line: str, paths: Paths) -> str | None:
    python, script, socket = hook_parts(line) or ("", "", "")
    if not (os.path.exists(python) and os.path.exists(script)):
        return GONE
    return None if socket == str(paths.socket) else ELSEWHERE


def _is_ours(server: Json) -> bool:
    return isinstance(arguments := server.get("args"), list) and MODULE in arguments


def _objects(values: object) -> list[tuple[int, Json]]:
    listed = values if isinstance(values, list) else []
    return [(number, one) for number, one in enumerate(listed) if isinstance(one, dict)]
