"""What we add to an assistant's settings: hooks and an MCP server."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..paths import APP, LOCATION_VARIABLES, Paths
from ..protocol import Json
from .document import Document, Keys
from .invocations import (
    MODULE,
    command,
    environment,
    hook_command,
    hook_parts,
)

GONE = "the program that it runs has gone"
ELSEWHERE = "it leads to another claude-mem folder than this shell does"


@dataclass(frozen=True)
class Hooks:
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
            if not isinstance(groups := document.object_at("hooks").get(event, []), list):
                raise ValueError(f"`{event}` should be a list")
            ours = {keys: old for keys, old in self.handlers(document).items() if keys[1] == event}
            if not ours:
                handler = {"type": "command", "command": line, "timeout": timeout}
                only = {"matcher": self.shell_tool} if event == self.after_command else {}
                document.put(("hooks", event, len(groups)), {**only, "hooks": [handler]})
            for keys, old in ours.items():
                if old != line:
                    document.put((*keys, "command"), line)

    def remove(self, document: Document) -> None:
        for keys in reversed(self.handlers(document)):
            group = document.data()["hooks"][keys[1]][keys[2]]
            document.remove(keys if len(group["hooks"]) > 1 else keys[:3])

    def fault(self, document: Document) -> str | None:
        ours = self.handlers(document)
        for python, script, socket in filter(None, map(hook_parts, ours.values())):
            if not (os.path.exists(python) and os.path.exists(script)):
                return GONE
            if socket != str(self.paths.socket):
                return ELSEWHERE
        missing = self.missing(document) - {self.after_command}
        return f"there is no hook on {', '.join(sorted(missing))}" if missing else None

    def missing(self, document: Document) -> set[str]:
        return self.timeouts.keys() - {keys[1] for keys in self.handlers(document)}

    def handlers(self, document: Document) -> dict[Keys, str]:
        """Where our handlers are, and their commands."""
        found: dict[Keys, str] = {}
        for event, groups in document.object_at("hooks").items():
            for number, group in _objects(groups):
                for place, handler in _objects(group.get("hooks")):
                    if hook_parts(line := str(handler.get("command"))):
                        found["hooks", event, number, "hooks", place] = line
        return found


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


Entry = Hooks | McpServer


def _is_ours(server: Json) -> bool:
    return isinstance(arguments := server.get("args"), list) and MODULE in arguments


def _objects(values: object) -> list[tuple[int, Json]]:
    listed = values if isinstance(values, list) else []
    return [(number, one) for number, one in enumerate(listed) if isinstance(one, dict)]
