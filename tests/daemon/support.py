import contextlib
import shutil
import subprocess

import pytest

from tests.helpers import memories


def the_memory(home, words):
    """The one memory that holds these words, once all work is done."""
    home.sync()
    (memory,) = (one for one in memories(home) if words in one["text"])
    return memory


def summaries(home):
    home.sync()
    return home.ask("list", all=True, status="any", type="summary", limit=0)["memories"][::-1]


@contextlib.contextmanager
def small_disk_for(home):
    command = ["mount", "-t", "tmpfs", "-o", "size=8m", "none", home.ours]
    if not shutil.which("mount") or subprocess.run(command).returncode:
        pytest.skip("mounting a small disk takes root")
    try:
        yield
    finally:
        home.stop()
        subprocess.run(["umount", home.ours], check=True)
