"""The user service: a systemd unit or a launchd agent."""

import contextlib
import json
import os
import plistlib
import re
import shlex
import string
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path
from xml.parsers.expat import ExpatError

import platformdirs

from ..errors import MemError
from ..paths import APP, Paths
from .files import Footprint
from .invocations import command, environment

DAEMON = command("daemon", "run", "--take-over")
MANAGER_SECONDS = 150


class Service(ABC):
    file: Path

    def __init__(self, paths: Paths) -> None:
        self.paths = paths

    @abstractmethod
    def render(self) -> str: ...

    @abstractmethod
    def installed_program(self) -> str | None:
        """What the installed file runs; None if that cannot be made out."""

    @abstractmethod
    def is_running(self) -> bool: ...

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _stop(self) -> None: ...

    def install(self) -> None:
        fresh = not self.file.exists()
        self.paths.create()
        Footprint(self.paths).write(self.file, self.render())
        try:
            self._start()
        except MemError as error:
            if fresh:
                self.uninstall()
            advice = "Without the service, commands and hooks start the daemon when they need it."
            raise MemError(error.code, f"{error.message}\n{advice}") from error

    def uninstall(self) -> str | None:
        """The file goes even if the manager complains; its complaint is returned."""
        try:
            self._stop()
        except MemError as error:
            return error.message
        finally:
            Footprint(self.paths).delete(self.file)
        return None


class Systemd(Service):
    UNIT = f"{APP}.service"

    def __init__(self, paths: Paths) -> None:
        super().__init__(paths)
        self.file = platformdirs.user_config_path() / "systemd" / "user" / self.UNIT

    def render(self) -> str:
        template = _template("systemd", self.UNIT).read_text(encoding="utf-8")
        variables = [f"{name}={value}" for name, value in environment().items()]
        return string.Template(template).substitute(
            command=_unit_words(DAEMON), environment=_unit_words(variables)
        )

    def installed_program(self) -> str | None:
        unit = self.file.read_text(encoding="utf-8", errors="replace")
        found = re.search(r'^ExecStart=(?:"(.+?)"|(\S+))', unit, re.MULTILINE)
        return (found[1] or found[2]).replace("%%", "%") if found else None

    def is_running(self) -> bool:
        return _succeeds("systemctl", "--user", "is-active", self.UNIT)

    def uninstall(self) -> str | None:
        complaint = super().uninstall()
        _succeeds("systemctl", "--user", "daemon-reload")
        return complaint

    def _start(self) -> None:
        # By its path, which links it in if the manager has another XDG_CONFIG_HOME than we do.
        _run("systemctl", "--user", "enable", str(self.file))
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "restart", self.UNIT)

    def _stop(self) -> None:
        _run("systemctl", "--user", "disable", "--now", self.UNIT)


class Launchd(Service):
    UNLOAD_SECONDS = 30

    def __init__(self, paths: Paths) -> None:
        super().__init__(paths)
        self.file = Path.home() / "Library" / "LaunchAgents" / f"{APP}.plist"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{APP}"

    def render(self) -> str:
        agent = plistlib.loads(_template("launchd", self.file.name).read_bytes())
        agent |= {
            "ProgramArguments": DAEMON,
            "EnvironmentVariables": environment(),
            "StandardErrorPath": str(self.paths.logs / "launchd.log"),
        }
        return plistlib.dumps(agent).decode()

    def installed_program(self) -> str | None:
        with contextlib.suppress(ValueError, LookupError, ExpatError):
            return str(plistlib.loads(self.file.read_bytes())["ProgramArguments"][0])
        return None

    def is_running(self) -> bool:
        with contextlib.suppress(MemError):
            return "state = running" in _run("launchctl", "print", self._target)
        return False

    def _start(self) -> None:
        unloading = _succeeds("launchctl", "bootout", self._target)
        _run("launchctl", "enable", self._target)
        load = ("launchctl", "bootstrap", self._domain, str(self.file))
        # bootout returns before the old job has gone, and until then bootstrap fails.
        for _ in range(self.UNLOAD_SECONDS if unloading else 0):
            if _succeeds(*load):
                return
            time.sleep(1)
        _run(*load)

    def _stop(self) -> None:
        _run("launchctl", "bootout", self._target)


def user_service(paths: Paths) -> Service:
    return Launchd(paths) if sys.platform == "darwin" else Systemd(paths)


def _template(folder: str, name: str) -> Path:
    """Not by importlib.resources, which fails on a folder of data in an editable install."""
    return Path(import_module(f"claude_mem.{folder}").__path__[0], name)


def _unit_words(words: list[str]) -> str:
    """systemd reads C-style quoting, and then replaces its % specifiers."""
    return " ".join(json.dumps(word, ensure_ascii=False) for word in words).replace("%", "%%")


def _run(*words: str) -> str:
    try:
        done = subprocess.run(
            words, capture_output=True, text=True, errors="replace", timeout=MANAGER_SECONDS
        )
    except FileNotFoundError:
        raise MemError("no_service", f"This system has no `{words[0]}`.") from None
    except subprocess.TimeoutExpired:
        raise MemError("no_service", f"`{shlex.join(words)}` did not finish.") from None
    if done.returncode:
        raise MemError("no_service", f"`{shlex.join(words)}` failed: {done.stderr.strip()}")
    return done.stdout


def _succeeds(*words: str) -> bool:
    try:
        _run(*words)
    except MemError:
        return False
    return True
