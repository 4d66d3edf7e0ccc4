"""Hooks, commands and memory on the real transcripts."""

import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from itertools import cycle, takewhile
from pathlib import Path

from benchmarks.harness import COMMAND, Home
from benchmarks.recall import sets
from benchmarks.speed.measuring import (
    hook_run,
    megabytes,
    row,
    seconds,
    time_commands,
    time_hooks,
    wait_for,
)
from claude_mem.client.config import Config
from claude_mem.tasks.models.cache import identity
from claude_mem.tasks.queue import LOOK_AGAIN_SECONDS


def questions_in(home: Home, data: Path) -> list[sets.Question]:
    """Leaves the coding set captured and embedded in `home`."""
    questions = [one for one in sets.coding(home, data) if one.kind != "silent"]
    home.sync()
    return questions


def measure(home: Home, data: Path, questions: list[sets.Question]) -> None:
    """Adds all the other real transcripts to `home`."""
    idle = time_hooks(home, questions)

    for folder in ("codex", "gemini", "cursor", "copilot-cli", "claude-code"):
        shutil.copytree(data / "transcripts" / folder, home.transcripts / "all" / folder)
    subprocess.run(["chmod", "-R", "u+w", home.transcripts], check=True)
    home.ask("sync", wait=0)
    backfilling = takewhile(lambda _: home.ask("status")["pending"], cycle(questions))
    busy = time_hooks(home, backfilling)
    status = home.sync()

    row("Prompt hook", time_hooks(home, questions))
    row(
        "During a backfill, to its quiet time",
        f"{busy.median / idle.median:.2f}x (p95 {busy.tail / idle.tail:.2f}x; "
        f"{len(busy.own)} hooks)",
    )
    row("Failure hook", time_commands(home, _failures(home)))
    searches = (
        ([COMMAND, "search", "--fast", "--cwd", str(one.project), "--", one.text], "")
        for one in questions
    )
    row("search --fast", time_commands(home, searches))
    row("status", time_commands(home, [([COMMAND, "status"], "")] * 40))
    row("Memory after these searches", f"{megabytes(home)} MB")
    time.sleep(LOOK_AGAIN_SECONDS + 2)
    row("Idle memory", f"{megabytes(home)} MB, with {status['passages']:,} passages")
    row("Peak memory of the backfill", f"{megabytes(home, 'VmHWM')} MB")
    row("Models on disk", _models_on_disk(home))
    delay = max(_live_delay(home, home.project(f"live-{number}")) for number in range(5))
    row("From a written line to another prompt's hook", f"{delay:.2f} s at most, of 5")

    home.stop()
    size = (home.paths.data / "memory.db").stat().st_size
    row("Stored for each passage", f"{size / status['passages']:,.0f} bytes")
    first = questions[0]
    cold = seconds(lambda: home.run("search", "--fast", first.text, cwd=first.project))
    row("From a cold start to the first answer", f"{cold:.2f} s")


def _failures(home: Home) -> list[tuple[list[str], str]]:
    """Each command that failed in the transcripts, failing again in its folder."""
    query = "SELECT target, excerpt, cwd FROM actions JOIN sessions s ON s.id = session"
    with closing(sqlite3.connect(home.paths.data / "memory.db")) as db:
        failed = db.execute(f"{query} WHERE failed AND kind = 'command'").fetchall()
    event = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash"}
    return [
        hook_run(home, cwd, **event, tool_input={"command": command}, error=error)
        for command, error, cwd in failed
    ]


def _models_on_disk(home: Home) -> str:
    config, cache = Config(), home.paths.models
    embedder, reranker = (
        sum(file.stat().st_size for file in cache.glob(f"{identity(name)}*/**/*")) / 10**6
        for name in (config.embedding_model, config.reranker_model)
    )
    return f"{embedder:.0f} MB, and {reranker:.0f} MB for the reranker"


def _live_delay(home: Home, project: Path) -> float:
    transcript = home.converse(project, "Add an export button", "Done.")
    run = hook_run(home, project, prompt="How do exports keep their memory use down?")
    time.sleep(0.5)
    transcript.say("We decided that exports are streamed, to keep memory low")
    return seconds(lambda: wait_for(lambda: time_commands(home, [run]).answered))
