import contextlib
import shutil
import sqlite3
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


def passages(home, word):
    """Those of the messages that hold a word. A search shows a memory in place of its passage."""
    home.sync()
    query = "SELECT p.id FROM passages p JOIN messages g ON g.id = message WHERE instr(text, ?)"
    with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db:
        return [home.ask("show", id=id) for (id,) in db.execute(query, [word]).fetchall()]
