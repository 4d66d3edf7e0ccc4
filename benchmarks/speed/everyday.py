"""Hooks, commands and memory on the real transcripts."""

import shutil
import subprocess
import time
from functools import partial
from itertools import cycle, takewhile
from pathlib import Path
from statistics import median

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


def measure(home: Home, data: Path) -> list[sets.Question]:
    """Leaves all the real transcripts captured and embedded in `home`."""
    questions = [one for one in sets.coding(home, data) if one.kind != "silent"]
    home.sync()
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
        "Its p95 during a backfill, to its idle median",
        f"{busy.tail / idle.median:.2f}x ({len(busy.own)} hooks)",
    )
    searches = (
        ([COMMAND, "search", "--fast", "--cwd", str(one.project), "--", one.text], "")
        for one in questions
    )
    row("search --fast", time_commands(home, searches))
    row("status", time_commands(home, [([COMMAND, "status"], "")] * 40))
    row("Idle memory", f"{megabytes(home)} MB, with {status['passages']:,} passages")
    row("Peak memory of the backfill", f"{megabytes(home, 'VmHWM')} MB")
    reranked = [
        seconds(partial(home.ask, "search", query=one.text, cwd=one.project))
        for one in questions[:10]
    ]
    row("Search with the reranker", f"{median(reranked):.2f} s, peak {megabytes(home, 'VmHWM')} MB")
    delay = max(_live_delay(home, home.project(f"live-{number}")) for number in range(5))
    row("From a written line to another prompt's hook", f"{delay:.2f} s at most, of 5")

    home.stop()
    size = (home.paths.data / "memory.db").stat().st_size
    row("Stored for each passage", f"{size / status['passages']:,.0f} bytes")
    first = questions[0]
    cold = seconds(lambda: home.run("search", "--fast", first.text, cwd=first.project))
    row("From a cold start to the first answer", f"{cold:.2f} s")
    return questions


def _live_delay(home: Home, project: Path) -> float:
    transcript = home.converse(project, "Add an export button", "Done.")
    run = hook_run(home, "How do exports keep their memory use down?", project)
    time.sleep(0.5)
    transcript.say("We decided that exports are streamed, to keep memory low")
    return seconds(lambda: wait_for(lambda: time_commands(home, [run]).answered))
