import subprocess
import time
from contextlib import closing
from itertools import count

from benchmarks.harness import COMMAND
from tests.formats.test_opencode import Client
from tests.helpers import eventually, files_holding, hook, memories, repository

DECISION = "We decided to use PostgreSQL for the orders database, because we need row locks."


def test_a_decision_in_opencode_is_injected_in_claude_code_on_another_machine(
    home, other_home, tmp_path
):
    here = repository(home.project("shop"), "git@github.com:example/shop.git")
    there = repository(other_home.project("store"), "https://github.com/example/shop")
    (data := home.path / ".local/share/opencode").mkdir(parents=True)
    assert "--yes" in home.run("link", tmp_path, check=False).stderr
    assert "FOLDER is empty" in home.run("link", "", "--yes", cwd=tmp_path, check=False).stderr
    link = [COMMAND, "link", tmp_path, "--passphrase", "--yes"]
    done = subprocess.run(link, input="пароль".encode("cp1251"), capture_output=True, env=home.env)
    assert b"not UTF-8" in done.stderr
    assert not any(tmp_path.iterdir())
    for one in (home, other_home):
        one.run("link", tmp_path, "--passphrase", "--yes", stdin="correct horse\r\n")

    with closing((client := Client(data / "opencode.db", 1)).db):
        client.clock = count(int(time.time() * 1000))
        client.open("s", folder=str(here))
        client.write("a", "user", DECISION)
        home.run("sync")
    eventually(lambda: memories(other_home), seconds=120)  # unasked
    reply = hook(other_home, "SessionStart", there, source="startup")
    assert "PostgreSQL" in reply["hookSpecificOutput"]["additionalContext"]
    assert "last heard from" in other_home.run("status").stdout

    other_home.run("forget", memories(other_home)[0]["id"], "--yes")
    home.run("sync")
    assert not memories(home) and not files_holding(home, "row locks")

    away = tmp_path.rename(tmp_path.with_suffix(".away"))
    assert "is not there" in home.run("sync", check=False).stderr
    away.rename(tmp_path)
    home.run("unlink")
    assert home.sync()["link"] is None
