"""What a new user sees."""

import signal
import subprocess
import time
from functools import partial

from benchmarks.harness import COMMAND
from claude_mem.client.commands import progress
from tests.work.support import Worker

RULE = "Always run the linter before you commit."


def test_init_shows_a_search_first_and_ends_with_what_it_found(home, app):
    for days_ago in (9, 5):
        worker = Worker(home, app, RULE, days_ago)
        worker.fail("python gen.py", "bash: line 1: python: command not found")
        worker.say("Only python3 is installed here.").run("python3 gen.py").say("Generated.")
    last = Worker(home, app, "Add paging to the invoices endpoint", 1).edit(app / "invoices.py")
    last.say("The endpoint now takes a cursor.")
    home.sync()
    done = home.run("init")
    assert "search --all 'paging invoices endpoint'" in done.stderr
    assert "app: Add paging" in done.stderr and "download" not in done.stderr
    rules, cures, work = done.stdout.split("\n\n")[-3:]
    assert "had to repeat" in rules and f"2× {RULE}" in rules
    assert "kept coming back" in cures and "2× `python gen.py` failed" in cures
    assert last.session in work and "takes a cursor" in work


def test_leaving_init_leaves_the_work_to_the_daemon(home, app):
    home.converse(app, *(f"Look at the parser of module {number}. " * 10 for number in range(200)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A suite that was started in the background would hand down an ignored SIGINT.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([COMMAND, "init"], env=home.env, preexec_fn=heed, **pipes) as init:
        next(line for line in init.stderr if "Ctrl-C" in line)
        pid = home.pid()
        init.send_signal(signal.SIGINT)
        shown, told = init.communicate()
    assert init.returncode == 130 and "goes on" in told and "last work stopped" in shown
    assert home.sync()["pid"] == pid


def test_a_wait_with_no_news_is_not_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "LINE_SECONDS", 0.01)
    told, deadline = "", time.monotonic() + 30
    with progress.waiting("Preparing"):
        while told.count("Preparing") < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
            told += capsys.readouterr().err
    assert told.count("Preparing") >= 2
