"""The real files and command lines. systemctl and launchctl are fakes."""

import os
import plistlib
import re
import shlex
import socket
import subprocess
import sys

import pytest

from claude_mem.client.install.service import Launchd, Systemd
from claude_mem.client.paths import Paths
from tests.integration.support import fake_program, needs, snapshot

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the command picks systemd on Linux")


def unit_words(unit, key):
    return shlex.split(re.search(rf"^{key}=(.*)", unit, re.MULTILINE)[1].replace("%%", "%"))


def from_unit(paths):
    unit = Systemd(paths).render()
    return unit_words(unit, "ExecStart"), dict(
        v.split("=", 1) for v in unit_words(unit, "Environment")
    )


def from_plist(paths):
    agent = plistlib.loads(Launchd(paths).render().encode())
    return agent["ProgramArguments"], agent["EnvironmentVariables"]


@pytest.mark.parametrize("read", [from_unit, from_plist])
def test_the_command_line_takes_over_says_it_is_ready_and_stops_cleanly(at_home, read):
    home = at_home
    started_by_command = home.ask("status")["pid"]
    command, environment = read(Paths.find())
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address := str(home.path / "notify"))
        manager.settimeout(60)
        with subprocess.Popen(command, env=environment | {"NOTIFY_SOCKET": address}) as service:
            try:
                assert manager.recv(100) == b"READY=1"
                assert home.sync()["pid"] == service.pid != started_by_command
            finally:
                service.terminate()
    assert service.returncode == 0


@needs("systemd-analyze")
def test_systemd_accepts_the_unit_with_spaces_in_its_paths(at_home, monkeypatch, tmp_path):
    python = tmp_path / "my 100% env" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    monkeypatch.setattr("claude_mem.client.install.service.DAEMON", [str(python), "-V"])
    service = Systemd(Paths.find())
    service.file = tmp_path / "claude-mem.service"
    service.file.write_text(service.render())
    done = subprocess.run(
        ["systemd-analyze", "--user", "verify", "--recursive-errors=no", service.file],
        env=at_home.env | {"XDG_RUNTIME_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "claude-mem" not in done.stderr, done.stderr
    assert service.installed_program() == str(python)


@on_linux
def test_install_and_uninstall_drive_systemctl_and_leave_nothing(home):
    calls, before = fake_program(home, "systemctl"), snapshot(home)
    unit = home.path / ".config/systemd/user/claude-mem.service"
    assert "--yes" in home.run("service", "install", check=False).stderr and not calls()
    home.run("daemon", "start")
    assert "is ready" in home.run("service", "install", "--yes").stdout
    assert calls() == [
        f"--user enable {unit}",
        "--user daemon-reload",
        "--user restart claude-mem.service",
    ]
    assert {"Type=notify", "Restart=on-failure", "WantedBy=default.target"} <= set(
        unit.read_text().split()
    )
    home.run("service", "install", "--yes")
    home.run("service", "uninstall", "--yes")
    assert calls()[-2:] == ["--user disable --now claude-mem.service", "--user daemon-reload"]
    assert snapshot(home) == before
    assert "not installed" in home.run("service", "uninstall").stdout


@on_linux
def test_without_a_user_manager_install_says_so_and_leaves_nothing(home):
    fake_program(home, "systemctl", "echo Failed to connect to bus >&2; exit 1")
    before = snapshot(home)
    done = home.run("service", "install", "--yes", check=False)
    assert done.returncode == 1
    assert "Failed to connect to bus" in done.stderr and "Without the service" in done.stderr
    assert snapshot(home) == before


def test_the_agent_is_loaded_once_the_old_job_has_gone(at_home):
    fails_once = '[ "$1" != bootstrap ] || [ "$(grep -c bootstrap "$0.calls")" -gt 1 ]'
    calls, before = fake_program(at_home, "launchctl", fails_once), snapshot(at_home)
    service = Launchd(Paths.find())
    service.install()
    agent = plistlib.loads(service.file.read_bytes())
    assert agent["RunAtLoad"] and agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["Umask"] == 0o077 and os.path.isdir(os.path.dirname(agent["StandardErrorPath"]))
    assert service.installed_program() == sys.executable
    service.uninstall()
    domain = f"gui/{os.getuid()}"
    job, load = f"{domain}/{agent['Label']}", f"bootstrap {domain} {service.file}"
    assert calls() == [f"bootout {job}", f"enable {job}", load, load, f"bootout {job}"]
    assert snapshot(at_home) == before
