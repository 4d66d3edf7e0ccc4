"""The real product in a scratch home, for benchmarks and tests."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import platformdirs

from claude_mem.client import connection, lifecycle
from claude_mem.client.paths import LOCATION_VARIABLES, Paths
from claude_mem.client.protocol import Json

# Models are downloaded and exported once, and shared by every scratch home.
CACHE = Path(os.environ.get("CLAUDE_MEM_TEST_CACHE") or platformdirs.user_cache_path())
COMMAND = str(Path(sys.executable).with_name("claude-mem"))
DAY = 86_400


class Home:
    """An empty HOME with a daemon of its own. As a context manager, it cleans up after itself."""

    def __init__(self, path: Path | None = None, command: str = COMMAND) -> None:
        self.command = command
        self.path = (path or Path(tempfile.mkdtemp(prefix="mem-", dir="/tmp"))).resolve()
        self.ours = ours = self.path / "mem"
        ours.mkdir(parents=True, exist_ok=True)
        self.transcripts = self.path / ".claude" / "projects"
        self.paths = Paths(
            ours / "config.toml",
            ours,
            ours / "logs",
            CACHE / "claude-mem/models",
            ours / "daemon.sock",
        )
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in LOCATION_VARIABLES and not name.startswith(("ANTHROPIC_", "CLAUDE"))
        }
        self.env = inherited | {
            "HOME": str(self.path),
            "CLAUDE_MEM_HOME": str(ours),
            "XDG_CACHE_HOME": str(CACHE),
            "PYTHONDONTWRITEBYTECODE": "",  # or every process would compile the clone anew
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.path)

    def run(
        self, *arguments: object, cwd: Path | None = None, stdin: str = "", check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run a claude-mem command."""
        done = subprocess.run(
            [self.command, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=cwd or self.path,
            env=self.env,
        )
        if check and done.returncode:
            raise RuntimeError(f"claude-mem {arguments[0]} exited {done.returncode}: {done.stderr}")
        return done

    def ask(self, op: str, **fields: Any) -> Json:
        """Make a request over the socket, starting the daemon if need be."""
        if not self.paths.socket.exists() or self.pid() is None:
            self.run("daemon", "start")
        plain = {name: str(one) if isinstance(one, Path) else one for name, one in fields.items()}
        return connection.request(op, paths=self.paths, start=False, **plain)

    def sync(self) -> Json:
        """Wait for every job, and return the status."""
        status = self.ask("sync")
        if status["pending"] or status["failed"]:
            raise RuntimeError(f"jobs are left: {status['jobs']} {status['problems']}")
        return status

    def pid(self) -> int | None:
        return lifecycle.running_pid(self.paths)

    def stop(self) -> None:
        lifecycle.stop_daemon(self.paths)

    def configure(self, **keys: object) -> None:
        lines = (
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items()
        )
        unfinished = self.ours / "config.new"
        unfinished.write_text("".join(lines), encoding="utf-8")
        unfinished.replace(self.paths.config)

    def project(self, name: str = "app") -> Path:
        folder = self.path / "src" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def converse(
        self, cwd: Path | str, *turns: str, days_ago: float = 0, session: str | None = None
    ) -> "Transcript":
        """Write a conversation whose turns alternate, the user's first."""
        transcript = Transcript(self.transcripts / "project", cwd, session)
        start = time.time() - days_ago * DAY - len(turns)
        transcript.append(
            transcript.record(("user", "assistant")[number % 2], text, start + number)
            for number, text in enumerate(turns)
        )
        return transcript


class Transcript:
    """A conversation in Claude Code's format."""

    def __init__(self, folder: Path, cwd: Path | str, session: str | None = None) -> None:
        self.session, self.cwd = session or str(uuid.uuid4()), str(cwd)
        self.path = folder / f"{self.session}.jsonl"
        self.ids: list[str] = []

    def record(
        self, role: str, text: str, when: float | None = None, id: str | None = None
    ) -> Json:
        """The conversation's next record, not yet written."""
        parent = self.ids[-1] if self.ids else None
        self.ids.append(id or str(uuid.uuid4()))
        content = text if role == "user" else [{"type": "text", "text": text}]
        return {
            "parentUuid": parent,
            "type": role,
            "uuid": self.ids[-1],
            "sessionId": self.session,
            "timestamp": datetime.fromtimestamp(when or time.time(), UTC).isoformat(),
            "cwd": self.cwd,
            "message": {"role": role, "content": content},
        }

    def append(self, records: Iterable[Json]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))

    def say(self, text: str, role: str = "user", when: float | None = None) -> str:
        self.append([self.record(role, text, when)])
        return self.ids[-1]
