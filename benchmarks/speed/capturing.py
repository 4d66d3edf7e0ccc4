"""Capture: a backfill, one more turn, and doing nothing."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.harness import COMMAND, Home, Transcript
from benchmarks.speed.measuring import cpu_seconds, megabytes, row, seconds, wait_for

IDLE_SECONDS = 120


def backfill(data: Path, commands: list[str]) -> None:
    files = _transcripts(data)
    lines = [line for file in files for line in file.read_bytes().splitlines() if line.strip()]
    # In turns, since a machine's speed drifts.
    runs = [
        (
            seconds(lambda: all(json.loads(line) or True for line in lines)),
            *(_capture(files, 1, command)[0] for command in commands),
        )
        for _ in range(5)
    ]
    parsing, *times = map(median, zip(*runs, strict=True))
    for name, time_taken in zip(("", ", the other release"), times, strict=False):
        row(
            f"Backfill until keyword search works{name}",
            f"{time_taken / parsing:.2f}x ({time_taken:.2f} s against {parsing:.2f})",
        )


def ten_times(data: Path) -> None:
    files = _transcripts(data)
    runs = [(*_capture(files, 1), *_capture(files, 10)) for _ in range(3)]
    usual, usual_peak, tenfold, tenfold_peak = map(median, zip(*runs, strict=True))
    row(
        "Ten times the transcripts",
        f"{tenfold / usual:.2f}x; peak {tenfold_peak} MB against {usual_peak}",
    )


def one_more_turn() -> None:
    with Home() as home:
        transcripts = [_padded(home, size) for size in (1, 100)]
        home.sync()
        times: list[list[float]] = [[], []]
        for number in range(20):
            for transcript, own in zip(transcripts, times, strict=True):
                own.append(_one_turn(home, transcript, f"Rename the helper in module {number}"))
        small, large = map(median, times)
        row("One more turn, 100 MB to 1 MB", f"{large / small:.2f}x ({large * 1000:.0f} ms)")


def idle_cpu() -> None:
    with Home() as home:
        for number in range(10_000):
            transcript = Transcript(home.transcripts / f"project-{number % 200}", home.project())
            transcript.say("ok", when=time.time() - number * 600)
        home.sync()
        time.sleep(5)
        before = cpu_seconds(home)
        time.sleep(IDLE_SECONDS)
        row(
            "Idle CPU with 10,000 transcripts",
            f"{(cpu_seconds(home) - before) / IDLE_SECONDS:.2%} of a core",
        )


def _transcripts(data: Path) -> list[Path]:
    return sorted((data / "transcripts/claude-code").rglob("*.jsonl"))


def _capture(files: list[Path], copies: int, command: str = COMMAND) -> tuple[float, int]:
    """The seconds from the scan until every file is read, and the peak memory."""
    with Home(command=command) as home:
        waiting = home.path / "waiting"
        for copy in range(copies):
            for number, file in enumerate(files):
                target = waiting / f"{copy}-{number}" / file.parent.name / file.name
                target.parent.mkdir(parents=True)
                ids = rb'("(?:sessionId|uuid|parentUuid)": ?")'
                target.write_bytes(re.sub(ids, rb"\g<1>%d-" % copy, file.read_bytes()))
        home.sync()
        home.transcripts.parent.mkdir()
        # Asking for the status this often would take the daemon's time, so we look for ourselves.
        with closing(sqlite3.connect(home.paths.data / "memory.db")) as db:
            # Release 1.0 had another name for a file's rank in the line.
            rank = "place" if db.execute("PRAGMA user_version").fetchone() == (1,) else "rank"
            in_line = f"SELECT 1 FROM files WHERE {rank} IS NOT NULL"
            start = time.perf_counter()
            waiting.rename(home.transcripts)
            home.ask("sync", wait=0)
            wait_for(lambda: not db.execute(in_line).fetchall(), 0.02)
        return time.perf_counter() - start, megabytes(home, "VmHWM")


def _one_turn(home: Home, transcript: Transcript, text: str) -> float:
    before = home.sync()["messages"]
    transcript.say(text)
    return seconds(lambda: wait_for(lambda: home.ask("status")["messages"] > before, 0.001))


def _padded(home: Home, size: int) -> Transcript:
    """A conversation of so many megabytes, most of them tool output as in real ones."""
    transcript = home.converse(home.project(), "Look through the logs", "Reading them.")
    for _ in range(size * 20):
        record = transcript.record("user", "")
        record["message"]["content"] = [{"type": "tool_result", "content": "log line\n" * 5000}]
        transcript.append([record])
    return transcript
