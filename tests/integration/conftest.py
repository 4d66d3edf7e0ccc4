import os

import pytest

from benchmarks.forking import QuickHome
from benchmarks.harness import COMMAND
from claude_mem.client.install.assistants import NAMES
from claude_mem.client.paths import LOCATION_VARIABLES
from tests.integration.support import fake_program


@pytest.fixture
def home(models, tmp_path_factory):
    """A HOME with awkward characters, and none of this machine's assistants or managers."""
    with QuickHome(tmp_path_factory.mktemp("h") / "Zoë's 100%") as home:
        programs = home.ours / "bin"
        fake_program(home, "systemctl", "exit 1")
        fake_program(home, "launchctl", "exit 1")
        (programs / "claude-mem").symlink_to(COMMAND)
        others = [
            folder
            for folder in os.get_exec_path()
            if not any(os.path.exists(f"{folder}/{name}") for name in ("claude", *NAMES))
        ]
        home.env["PATH"] = os.pathsep.join([str(programs), *others])
        yield home


@pytest.fixture
def at_home(home, monkeypatch):
    """The same, for code that runs in this process."""
    for name in LOCATION_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    return home
