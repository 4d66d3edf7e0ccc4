"""Where our files are."""

import errno
import os
from pathlib import Path
from typing import NamedTuple

import platformdirs

from .errors import MemError, read_only
from .sockets import APP as APP
from .sockets import socket_path

# What decides where our files and the assistants' transcripts are. Installers write these
# down, because services, hooks and MCP servers do not inherit the shell's environment.
LOCATION_VARIABLES = (
    "CLAUDE_MEM_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    "HF_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "COPILOT_HOME",
    "OPENCODE_DB",
)


class Paths(NamedTuple):
    config: Path
    data: Path
    logs: Path
    models: Path
    socket: Path

    @classmethod
    def find(cls) -> "Paths":
        models, socket = platformdirs.user_cache_path(APP) / "models", Path(socket_path())
        if home := os.environ.get("CLAUDE_MEM_HOME"):
            root = Path(home).expanduser().resolve()
            return cls(root / "config.toml", root, root / "logs", models, socket)
        return cls(
            platformdirs.user_config_path(APP) / "config.toml",
            platformdirs.user_data_path(APP),
            platformdirs.user_log_path(APP),
            models,
            socket,
        )

    @property
    def lock(self) -> Path:
        return self.socket.with_suffix(".lock")

    @property
    def log(self) -> Path:
        return self.logs / "daemon.log"

    def create(self) -> None:
        for folder in (self.config.parent, self.data, self.logs, self.socket.parent):
            make_private(folder)


def make_private(folder: Path) -> None:
    try:
        if not folder.parent.exists():
            make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise PermissionError(0, "it belongs to another user")
        folder.chmod(0o700)
    except OSError as error:
        if error.errno == errno.EROFS:
            raise read_only(folder) from error
        raise MemError(
            "storage",
            f"Cannot use the folder {folder}: {error.strerror}. "
            "Mend that, or set CLAUDE_MEM_HOME to another folder.",
        ) from error


def location_environment() -> dict[str, str]:
    return {
        name: os.path.abspath(os.path.expanduser(value))
        for name in LOCATION_VARIABLES
        if (value := os.environ.get(name))
    }


def assistant_folders() -> dict[str, Path]:
    """Each assistant's own folder, whether or not it exists."""

    def folder(variable: str, default: Path) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    home = Path.home()
    return {
        "claude-code": folder("CLAUDE_CONFIG_DIR", home / ".claude"),
        "codex": folder("CODEX_HOME", home / ".codex"),
        "gemini": folder("GEMINI_CLI_HOME", home) / ".gemini",
        "cursor": home / ".cursor",
        "copilot": folder("COPILOT_HOME", home / ".copilot"),
    }


def transcript_folders() -> list[Path]:
    folders = assistant_folders()
    return [
        folders["claude-code"] / "projects",
        folders["codex"] / "sessions",
        folders["codex"] / "archived_sessions",
        folders["gemini"] / "tmp",
        folders["cursor"] / "projects",
        folders["copilot"] / "session-state",
    ]


def opencode_databases() -> list[Path]:
    """It has one for each channel of releases, in a folder that also holds whole worktrees."""
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"
    chosen = Path(os.environ.get("OPENCODE_DB", ""))
    return [*folder.glob("opencode*.db"), *([chosen] if chosen.suffix == ".db" else [])]
