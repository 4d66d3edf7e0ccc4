"""Kill the daemon at random moments, and compare what is left with a clean run.

python -m benchmarks.crash [KILLS] [SEED]

Each round has two kills: one while new transcripts are captured, embedded, extracted and
summarized, and one during a `remember` and a `forget`, which ends by making a backup.
"""

import contextlib
import os
import random
import signal
import sqlite3
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.harness import Home, Transcript
from claude_mem.client.errors import MemError

PARTS = ["billing", "search", "the importer", "checkout", "the scheduler", "reporting"]
TOOLS = ["MySQL", "PostgreSQL", "SQLite", "MongoDB"]
ROWS = {
    "sessions": "SELECT uid, last_turn, unsummarized_from FROM sessions",
    "messages": "SELECT uid, turn, extracted, text FROM messages",
    "passages": "SELECT g.uid, start, stop, vector FROM passages p JOIN items USING (id) "
    "JOIN messages g ON g.id = message LEFT JOIN vectors ON item = p.id",
    "memories": "SELECT m.text, m.type, m.status, n.text, vector FROM memories m "
    "LEFT JOIN memories n ON n.id = m.superseded_by LEFT JOIN vectors ON item = m.id",
    "keywords": "SELECT terms FROM keywords",
}


def rows(home: Home) -> dict[str, list[Any]]:
    """What the store holds, after its integrity checks."""
    with contextlib.closing(sqlite3.connect(home.paths.data / "memory.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        return {name: sorted(db.execute(query), key=repr) for name, query in ROWS.items()}


def talk(home: Home, round: int) -> None:
    chance = random.Random(round)
    for number in range(4):
        transcript = Transcript(home.transcripts / "app", "/src/app", f"s{round}-{number}")
        part, tool = chance.choice(PARTS), chance.choice(TOOLS)
        turns = [
            f"Why is {part} slow in build {round}{number}?",
            f"It reads every row of table t{round}. " * chance.randrange(1, 30),
            f"We decided to use {tool} for {part}. The codename is heron{round}x{number}.",
            f"I have moved {part} to {tool}, and the tests pass.",
        ]
        if not transcript.path.exists():
            start = 1.7e9 + round * 10_000 + number * 100
            transcript.append(
                transcript.record(
                    ("user", "assistant")[at % 2], text, start + at, f"{transcript.session}-{at}"
                )
                for at, text in enumerate(turns)
            )
    home.sync()


def curate(home: Home, round: int, acknowledged: set[str]) -> None:
    """What was acknowledged before a kill is not asked for again, so it has to have held."""
    if (key := f"round {round}") not in acknowledged:
        home.ask("remember", text=f"Ticket {round} is closed", key=key, cwd="/src/app")
        acknowledged.add(key)
    if (secret := f"heron{round}x0") not in acknowledged:
        home.ask("forget", matching=secret, all=True)
        acknowledged.add(secret)


def interrupted(home: Home, step: Callable[[], None], after: float) -> bool:
    """Kill the daemon during a step, then take the step again. True if the kill cut it short."""
    killer = threading.Timer(after, os.kill, [home.sync()["pid"], signal.SIGKILL])
    killer.start()
    try:
        step()
        cut_short = False
    except MemError:
        cut_short = True
    killer.join()
    while home.pid():
        time.sleep(0.01)
    step()
    return cut_short


def run(kills: int, seed: int) -> tuple[dict[str, list[Any]], dict[str, list[Any]], int]:
    """The rows of a clean run and of a killed one, and how many kills cut a step short."""
    chance, cut_short = random.Random(seed), 0
    with Home() as clean, Home() as killed:
        done: dict[Home, set[str]] = {clean: set(), killed: set()}
        for round in range(kills // 2):
            for step in (
                lambda home, n: talk(home, n),
                lambda home, n: curate(home, n, done[home]),
            ):
                clean.sync()
                start = time.perf_counter()
                step(clean, round)
                after = chance.uniform(0, time.perf_counter() - start)
                cut_short += interrupted(killed, partial(step, killed, round), after)
        for home in (clean, killed):
            home.sync()
            home.stop()
        stored = b"".join(file.read_bytes() for file in killed.ours.rglob("*") if file.is_file())
        assert not [one for one in done[killed] if one[0] == "h" and one.encode() in stored]
        return rows(clean), rows(killed), cut_short


if __name__ == "__main__":
    kills, seed = [*map(int, sys.argv[1:]), *(100, 0)[len(sys.argv) - 1 :]]
    expected, found, cut_short = run(kills, seed)
    print(f"{kills} kills, of which {cut_short} cut a step short")
    for table in ROWS:
        verdict = "the same as" if found[table] == expected[table] else "DIFFERENT from"
        print(f"{table:10}{len(found[table]):6} rows, {verdict} the clean run's")
    sys.exit(found != expected)
