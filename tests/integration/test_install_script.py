"""install.sh, with a stand-in for uv that makes a real environment around this checkout's code."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from fnmatch import fnmatch

import pytest

from tests.integration.support import ROOT, fake_program, snapshot, write

LIBRARY = f"python{sys.version_info.major}.{sys.version_info.minor}"
UV = f"""
environment="$HOME/.local/share/claude-mem-env"
case "$*" in
"venv --help") echo --clear ;;
venv*) {shlex.quote(sys.executable)} -m venv --without-pip "$environment" ;;
pip*)
    mkdir -p "$UV_CACHE_DIR"
    echo 'import site; site.addsitedir("{sysconfig.get_path("purelib")}")' \\
        > "$environment/lib/{LIBRARY}/site-packages/checkout.pth"
    cp "$HOME/mem/program" "$environment/bin/claude-mem" ;;
esac
"""
# All but init, which has tests of its own.
PROGRAM = """#!/bin/sh
[ "$1" != init ] || exec echo "init ran"
exec "$HOME/.local/share/claude-mem-env/bin/python" -m claude_mem.client "$@"
"""


@pytest.fixture
def uv(home):
    """The calls of the stand-in."""
    del home.env["XDG_CACHE_HOME"]  # --uninstall would delete the models that all tests share
    home.env.pop("UV_CACHE_DIR", None)
    (home.ours / "bin/claude-mem").unlink()
    write(home.ours / "program", PROGRAM).chmod(0o700)
    write(home.ours / "clone/client/launcher.py", "")
    shutil.copy(ROOT / "install.sh", home.ours / "clone")
    fake_program(home, "curl", "exit 6")
    fake_program(home, "python3", "exit 1")
    return fake_program(home, "uv", UV)


@pytest.fixture
def environment(home):
    return home.path / ".local/share/claude-mem-env"


def install(home, *arguments, status=0):
    done = subprocess.run(
        ["sh", home.ours / "clone/install.sh", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=home.path,
        env=home.env,
        timeout=120,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.mark.parametrize(
    ("system", "machine", "answer", "reason"),
    [
        ("Darwin", "x86_64", "0", "an Intel Mac"),
        ("Darwin", "x86_64", "1", "arch -arm64"),
        ("Darwin", "arm64", "12.7", "macOS 13"),
        ("Linux", "x86_64", "", "Alpine"),
        ("Linux", "aarch64", "glibc 2.27", "glibc 2.28"),
        ("Linux", "armv7l", "glibc 2.36", "Linux on armv7l"),
        ("MINGW64_NT-10.0", "x86_64", "", "WSL"),
    ],
)
def test_it_refuses_at_once_where_it_cannot_work(home, uv, system, machine, answer, reason):
    fake_program(home, "uname", f'[ "$1" = -s ] && echo {system} || echo {machine}')
    for name in ("sysctl", "sw_vers", "getconf"):
        fake_program(home, name, f"echo {answer}")
    assert reason in install(home, status=1)
    assert uv() == [] and snapshot(home) == {}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["claude-mem"], "not a clone"),
        (["gone.whl"], "no file gone.whl"),
        (["--torch", "gone.whl"], "no file gone.whl"),
        (["--torch"], "needs a wheel"),
        (["--uninstal"], "no option --uninstal"),
        (["a", "b"], "one source"),
    ],
)
def test_bad_arguments_change_nothing(home, uv, arguments, reason):
    assert reason in install(home, *arguments, status=1)
    assert uv() == [] and snapshot(home) == {}


def test_another_program_of_our_name_is_neither_replaced_nor_removed(home, uv):
    theirs = write(home.path / ".local/bin/claude-mem", "theirs")
    assert "not put there by this script" in install(home, status=1)
    install(home, "--uninstall")
    assert theirs.read_text() == "theirs"


def test_each_kind_of_source_goes_into_one_environment_with_the_cpu_build(home, uv, environment):
    stale = write(home.ours / "clone/build/lib/claude_mem/old.py", "")
    assert install(home).endswith("init ran\n")
    assert uv()[-1].endswith(
        f"--torch-backend cpu --reinstall-package claude-memd {home.ours}/clone"
    )
    assert not stale.exists() and not (home.path / ".local/share/claude-mem-tools/cache").exists()
    assert (home.path / ".local/bin/claude-mem").readlink() == environment / "bin/claude-mem"

    extra = write(environment / "an extra", "")
    write(home.path / "a b.whl", "")
    for arguments, passed in [
        (["a b.whl", "--torch", "a b.whl"], "./a b.whl a b.whl"),
        (["mem/clone[llm]"], "./mem/clone[llm]"),
        (["git+file:///clone@v2"], "git+file:///clone@v2"),
    ]:
        install(home, *arguments)
        assert uv()[-1].endswith(f"claude-memd {passed}")
    assert extra.exists()


def test_pips_mirror_and_its_cpu_wheel_of_torch_are_used(home, uv):
    wheels, machine = home.ours.parent.parent / "wheels", os.uname().machine
    tag = f"cp3{sys.version_info.minor}"
    fitting = write(wheels / f"torch-2.9.0+cpu-{tag}-{tag}-any_{machine}.whl", "")
    write(wheels / f"torch-2.9.1-{tag}-{tag}-any_{machine}.whl", "")
    write(wheels / f"torch-2.9.1+cpu-cp39-cp39-any_{machine}.whl", "")
    settings = f"[global]\nindex-url = file:///mirror\nfind-links = /nothing {wheels}\n"
    home.env = {name: one for name, one in home.env.items() if not name.startswith(("PIP_", "UV_"))}
    home.env["PIP_CONFIG_FILE"] = str(write(home.ours / "pip.conf", settings))
    fake_program(home, "python3", f'exec {shlex.quote(sys.executable)} "$@"')
    calls = fake_program(home, "uv", f'[ "$1" != pip ] || echo "from $UV_DEFAULT_INDEX"{UV}')
    assert "from file:///mirror" in install(home)
    assert calls()[-1].endswith(f"/clone {fitting}")


def test_when_the_old_python_has_gone_the_paths_in_hooks_still_lead_somewhere(
    home, uv, environment
):
    write(environment / "lib/python3.10/site-packages/old.py", "")
    (environment / "bin").mkdir()
    (environment / "bin/python").symlink_to("/gone")
    install(home)
    assert os.listdir(environment / "lib/python3.10/site-packages") == ["checkout.pth"]


def test_a_python_is_fetched_if_none_here_will_do(home, uv):
    calls = fake_program(home, "uv", f'case "$*" in *--no-python-downloads*) exit 2; esac{UV}')
    assert "Fetching Python" in install(home)
    assert sum("--managed-python" in call for call in calls()) == 1


@pytest.mark.parametrize("fetcher", ["python3", "curl"])
def test_uv_is_fetched_if_it_is_missing_or_old(home, uv, fetcher):
    write(home.ours / "new uv", f"#!/bin/sh{UV}").chmod(0o700)
    fake_program(home, "uv")
    assert "Cannot fetch uv" in install(home, status=1)
    place = 'mkdir -p "$to"; cp "$HOME/mem/new uv" "$to/uv"'
    by_pip = (
        f'for word; do [ "$last" != --target ] || {{ to=$word/bin; {place}; }}; last=$word; done'
    )
    by_script = f"echo 'to=$UV_UNMANAGED_INSTALL; {place}'"
    fake_program(home, fetcher, by_pip if fetcher == "python3" else by_script)
    assert "init ran" in install(home)


def test_a_long_step_shows_life_and_a_failed_one_says_what_to_do(home, uv):
    fake_program(home, "sleep", f"{shutil.which('sleep')} 0.02")
    slow = """: > "$HOME/mem/bin/sleep.calls"
    until [ "$(wc -l < "$HOME/mem/bin/sleep.calls")" -gt 2 ]; do :; done"""
    fake_program(home, "uv", f'if [ "$1" = pip ]; then {slow}; exit 1; fi{UV}')
    output = install(home, status=1)
    assert "still at it, 10 s" in output and "--torch" in output
    assert not (home.path / ".local/bin/claude-mem").is_symlink()
    install(home, "--uninstall")
    assert os.listdir(home.path / ".local/share") == []


def test_an_upgrade_restarts_the_service_or_stops_the_daemon(home, uv):
    home.configure(embedding_model=str(home.ours / "none"))
    home.run("daemon", "start")
    install(home)
    assert home.pid() is None
    systemctl = fake_program(home, "systemctl")
    write(home.path / ".config/systemd/user/claude-mem.service", "")
    install(home)
    assert systemctl() == ["--user restart claude-mem.service"]


def test_uninstalling_leaves_only_what_is_the_users(home, uv, environment):
    fake_program(home, "systemctl")
    fake_program(home, "launchctl")
    settings = write(home.path / ".claude/settings.json", '{"model": "opus"}\n')
    write(home.path / ".cache/another/file", "")
    write(home.path / ".local/bin/another", "")
    write(home.path / ".local/share/another", "")
    before = snapshot(home)
    install(home)
    home.configure(embedding_model=str(home.ours / "none"))
    home.run("remember", "Never run migrations on Fridays")
    home.run("connect", "--yes", "claude-code")
    home.run("service", "install", "--yes")
    write(home.path / ".cache/claude-mem/models/model.onnx", "")

    connected = settings.read_text()
    settings.write_text("{")
    assert "still installed" in install(home, "--uninstall", status=1) and environment.exists()
    settings.write_text(connected)

    assert str(home.paths.data) in install(home, "--uninstall")
    assert snapshot(home) == before
    assert home.pid() is None and not home.paths.logs.exists()
    install(home, "--uninstall")
    assert "Fridays" in home.run("list", "--all").stdout


def test_every_data_file_is_declared_for_the_wheel():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    patterns = ["*.py", "*.pyc", ".DS_Store", *settings["package-data"]["*"]]
    files = [file for one in settings["package-dir"].values() for file in (ROOT / one).rglob("*")]
    assert ROOT / "systemd/claude-mem.service" in files
    assert [
        file
        for file in files
        if file.is_file() and not any(fnmatch(file.name, pattern) for pattern in patterns)
    ] == []
