"""The assistants that can be connected, and where their settings are."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..paths import APP, Paths, assistant_folders
from .entries import FlatHooks, Hooks, McpServer, Plugin
from .settings import Settings

NAMES = ("claude-code", "codex", "gemini", "opencode", "copilot", "claude-desktop", "cursor")
PLUGIN = "memd@memd"
TRUST_HOOKS = "Start Codex, run /hooks and trust the claude-mem hooks. Until then it skips them."

_CLAUDE_SECONDS = {
    "SessionStart": 5,
    "UserPromptSubmit": 5,
    "Stop": 5,
    "PreCompact": 5,
    "SessionEnd": 3,  # the most that Codex allows
}
_GEMINI_MILLISECONDS = dict.fromkeys(
    ["SessionStart", "BeforeAgent", "AfterAgent", "PreCompress", "SessionEnd"], 5000
)
_CURSOR_SECONDS = dict.fromkeys(
    ["sessionStart", "beforeSubmitPrompt", "stop", "preCompact", "sessionEnd"], 5
)


@dataclass(frozen=True)
class Assistant:
    name: str
    title: str
    program: str
    folder: Path
    files: list[Settings]
    next_step: str

    def is_installed(self) -> bool:
        return self.folder.is_dir() or shutil.which(self.program) is not None

    def has_plugin(self) -> bool:
        if self.name != "claude-code":
            return False
        with self.files[0].reading() as document:
            return document.object_at("enabledPlugins").get(PLUGIN) is True


def assistants(paths: Paths) -> list[Assistant]:
    folders = assistant_folders()
    claude, codex, gemini = folders["claude-code"], folders["codex"], folders["gemini"]
    copilot, cursor, desktop = folders["copilot"], folders["cursor"], _desktop_folder()
    opencode = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"
    claude_state = (claude if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"

    def hooks(
        client: str, timeouts: dict[str, int], event: str, tool: str, kind: type[Hooks] = Hooks
    ) -> Hooks:
        return kind(client, timeouts | {event: max(timeouts.values())}, paths, event, tool)

    claude_hooks = hooks("claude-code", _CLAUDE_SECONDS, "PostToolUseFailure", "Bash")
    codex_hooks = hooks("codex", _CLAUDE_SECONDS, "PostToolUse", "Bash")
    gemini_hooks = hooks("gemini", _GEMINI_MILLISECONDS, "AfterTool", "run_shell_command")
    copilot_hooks = hooks("copilot", _CLAUDE_SECONDS, "PostToolUse", "Bash|bash", FlatHooks)
    cursor_hooks = hooks("cursor", _CURSOR_SECONDS, "postToolUseFailure", "Shell", FlatHooks)
    in_no_project = McpServer(flags=["--no-project"])
    # Cursor does not start a server in the open folder, but fills in this variable.
    in_open_folder = McpServer(flags=["--cwd", "${workspaceFolder}"])
    return [
        Assistant(
            "claude-code",
            "Claude Code",
            "claude",
            claude,
            [
                Settings(claude / "settings.json", [claude_hooks]),
                Settings(claude_state, [McpServer()]),
            ],
            "Start a new conversation in Claude Code.",
        ),
        Assistant(
            "codex",
            "Codex",
            "codex",
            codex,
            [
                Settings(codex / "hooks.json", [codex_hooks]),
                Settings(codex / "config.toml", [McpServer("mcp_servers")]),
            ],
            TRUST_HOOKS,
        ),
        Assistant(
            "gemini",
            "Gemini CLI",
            "gemini",
            gemini,
            [Settings(gemini / "settings.json", [gemini_hooks, McpServer()], comments=True)],
            "Start Gemini CLI again, in a folder that it trusts.",
        ),
        Assistant(
            "opencode",
            "OpenCode",
            "opencode",
            opencode,
            [Settings(opencode / "plugins" / f"{APP}.js", [Plugin(paths)])],
            "Start OpenCode again.",
        ),
        Assistant(
            "copilot",
            "Copilot CLI",
            "copilot",
            copilot,
            [
                Settings(copilot / "hooks" / f"{APP}.json", [copilot_hooks]),
                Settings(copilot / "mcp-config.json", [McpServer()], comments=True),
            ],
            "Start Copilot CLI again.",
        ),
        Assistant(
            "claude-desktop",
            "Claude Desktop",
            "claude-desktop",
            desktop,
            [Settings(desktop / "claude_desktop_config.json", [in_no_project])],
            "Quit Claude Desktop and open it again.",
        ),
        Assistant(
            "cursor",
            "Cursor",
            "cursor",
            cursor,
            [
                Settings(cursor / "hooks.json", [cursor_hooks], comments=True),
                Settings(cursor / "mcp.json", [in_open_folder], comments=True),
            ],
            "Restart Cursor, and see that claude-mem is on in its MCP settings.",
        ),
    ]


def _desktop_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support" / "Claude"
    return platformdirs.user_config_path("Claude")
