"""Kill the daemon at random moments, and compare what is left with a clean run.

python -m benchmarks.crash [KILLS] [SEED] [--upgrade]

Each round has a kill in each of four steps: taking in new transcripts; a `remember` and two
kinds of `forget`; an `import`; and deriving every memory and summary again. With --upgrade, a
store that release 1.0 wrote is killed as it is backed up, migrated and derived again.
It prints the kills so far, and how many of them cut each step short.
"""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import version_1
from benchmarks.forking import QuickHome
from benchmarks.harness import Home, Transcript
from claude_mem.client.errors import MemError
from claude_mem.client.lifecycle import DAEMON_COMMAND

PARTS = ["billing", "search", "the importer", "checkout", "the scheduler", "reporting"]
TOOLS = ["MySQL", "PostgreSQL", "SQLite", "MongoDB"]
ROWS = {
    "sessions": "SELECT uid, last_turn, unsummarized_from FROM sessions",
    "messages": "SELECT uid, turn, author, extracted, text FROM messages",
    "actions": "SELECT uid, target, failed, excerpt FROM actions",
    "passages": "SELECT g.uid, start, stop, vector FROM passages p JOIN items USING (id) "
    "JOIN messages g ON g.id = message LEFT JOIN vectors ON item = p.id",
    "memories": "SELECT m.text, m.type, m.status, n.text, vector FROM memories m "
    "LEFT JOIN memories n ON n.id = m.superseded_by LEFT JOIN vectors ON item = m.id",
    "quotes": "SELECT uid, q.text FROM quotes q JOIN messages ON id = message",
    "keywords": "SELECT terms FROM keywords",
}

Rows = dict[str, list[Any]]


class Result(NamedTuple):
    expected: Rows
    found: Rows
    cut_short: Counter[str]  # the kills that fell before a step's end, by the step


@contextlib.contextmanager
def database(path: Path) -> Iterator[sqlite3.Connection]:
    with contextlib.closing(sqlite3.connect(path, timeout=30)) as db, db:
        yield db


def check(db: sqlite3.Connection) -> None:
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert db.execute("PRAGMA foreign_key_check").fetchall() == []


def add_rows(rows: Rows, home: Home, forgotten: list[str]) -> None:
    """What the store holds in the end, after its checks."""
    home.sync()
    home.stop()
    stored = b"".join(file.read_bytes() for file in home.ours.rglob("*") if file.is_file()).lower()
    assert not [word for word in forgotten if word.encode() in stored]
    with database(home.ours / "memory.db") as db:
        check(db)
        for name, query in ROWS.items():
            rows.setdefault(name, []).extend(sorted(db.execute(query), key=repr))


class Steps:
    """Each can be taken again. What was acknowledged is not asked for again, so it has to hold."""

    def __init__(self, home: Home) -> None:
        self.home, self.acknowledged = home, set[str]()
        home.configure(reranker_model="")

    def capture(self, round: int) -> None:
        chance = random.Random(round)
        for number in range(2):
            transcript = Transcript(self.home.transcripts / "app", "/src/app", f"s{round}-{number}")
            part, tool = chance.choice(PARTS), chance.choice(TOOLS)
            turns = [
                f"Why is {part} slow in build {round}? The codename is heron{round}x{number}.",
                f"It reads every row of table t{round}. " * chance.randrange(1, 5),
                f"We decided to use {tool} for {part}.",
                f"I have moved {part} to {tool}, and the tests pass.",
            ]
            if not transcript.path.exists():
                start = 1.7e9 + round * 10_000 + number * 100
                transcript.append(
                    transcript.record(
                        ("user", "assistant")[at % 2], text, start + at, f"s{round}-{number}-{at}"
                    )
                    for at, text in enumerate(turns)
                )
        self.home.sync()

    def forget(self, round: int) -> None:
        self._once("remember", text=f"Ticket {round} is closed", key=f"t{round}", cwd="/src/app")
        self._once("remember", text=f"Ask egret{round}x first", key=f"e{round}", cwd="/src/app")
        self._once("forget", matching=f"heron{round}x0", all=True)
        for memory in self.home.ask("list", cwd="/src/app", limit=5)["memories"]:
            if memory["key"] == f"e{round}":
                self._once("forget", ids=[memory["id"]])

    def import_(self, round: int) -> None:
        """A version 1 export of two batches, with a change whose two memories are in one each."""
        name, scope, time = f"i{round}", f"project:/src/other{round}", "2023-01-01T00:00Z"
        memory = {"record": "memory", "scope": scope, "type": "fact", "key": "port", "time": time}
        session = {"record": "session", "id": name, "scope": scope, "client": "api"}
        message = {"record": "message", "session": name, "role": "user", "kind": "prompt"}
        records = [
            {"format": "claude-mem", "version": 1},
            session,
            message | {"id": name, "turn": 0, "time": time, "text": "Rename the module."},
            memory | {"uid": name, "text": "80", "status": "superseded", "superseded_by": scope},
            *[session] * 500,
            memory | {"uid": scope, "text": "8080"},
        ]
        file = self.home.path / f"{name}.jsonl"
        file.write_text("\n".join(map(json.dumps, records)))
        self._once("import", path=str(file))

    def derive(self, round: int) -> None:
        """As a new release would have it, but for this round's conversations alone."""
        if (name := f"derive {round}") not in self.acknowledged:
            with database(self.home.ours / "memory.db") as db:
                like = [f"s{round}-%"]
                db.execute("UPDATE messages SET split = 0, extracted = -1 WHERE uid LIKE ?", like)
                db.execute("UPDATE sessions SET unsummarized_from = 0 WHERE uid LIKE ?", like)
            self.acknowledged.add(name)
        self.home.sync()

    def _once(self, op: str, **fields: Any) -> None:
        if (name := f"{op} {fields}") not in self.acknowledged:
            self.home.ask(op, **fields)
            self.acknowledged.add(name)


def interrupted(steps: Steps, step: Callable[[Steps, int], None], round: int, after: float) -> bool:
    """Kill the daemon during a step, then take the step again. True if the kill cut it short."""
    home = steps.home
    killer = threading.Timer(after, os.kill, [pid := home.sync()["pid"], signal.SIGKILL])
    killer.start()
    try:
        step(steps, round)
        cut_short = home.pid() != pid
    except MemError:
        cut_short = True
    killer.join()
    while home.pid() == pid:
        time.sleep(0.01)
    step(steps, round)
    return cut_short


def run(kills: int, seed: int) -> Result:
    chance, result = random.Random(seed), Result({}, {}, Counter())
    order = [Steps.capture, Steps.forget, Steps.import_, Steps.derive]
    rounds = range(kills // len(order))
    with QuickHome() as one, QuickHome() as other:
        clean, killed = Steps(one), Steps(other)
        for round, step in ((round, step) for round in rounds for step in order):
            one.sync()
            after = chance.uniform(0, _timed(partial(step, clean, round)))
            result.cut_short[step.__name__.rstrip("_")] += interrupted(killed, step, round, after)
        forgotten = [word for round in rounds for word in (f"heron{round}x0", f"egret{round}x")]
        add_rows(result.expected, one, forgotten)
        add_rows(result.found, other, forgotten)
    return result


def run_upgrade(kills: int, seed: int) -> Result:
    """Each store is killed five times: as its backup begins, twice after that, and twice more
    once the daemon answers."""
    chance, result = random.Random(seed), Result({}, {}, Counter())
    forgotten = ["zebrahost", "ibis", "quokka"]
    expected: Rows = {}
    with Home() as clean:
        version_1.install(clean)
        with _started(clean, "backed up"):
            migrating = _timed(lambda: _wait_for(clean.paths.socket.exists))
            deriving = _timed(clean.sync)
            add_rows(expected, clean, forgotten)
    moments = [("backing up", 0), ("backed up", migrating / 4), ("backed up", migrating)]
    moments += [("answering", deriving)] * 2
    for _ in range(kills // len(moments)):
        with Home() as home:
            version_1.install(home)
            old = _dump(home)
            for since, seconds in moments:
                with _started(home, since):
                    time.sleep(chance.uniform(0, seconds))
                result.cut_short[_stage(home, old)] += 1
            add_rows(result.found, home, forgotten)
        for name, rows in expected.items():
            result.expected.setdefault(name, []).extend(rows)
    return result


@contextlib.contextmanager
def _started(home: Home, until: str) -> Iterator[None]:
    """Start a daemon, wait until it is that far, and in the end kill it."""
    folder = home.ours / "backups"
    earlier = set(folder.glob("memory-*"))
    signs = {
        "backing up": folder.exists,
        "backed up": lambda: bool(set(folder.glob("memory-*")) - earlier),
        "answering": home.paths.socket.exists,
    }
    home.paths.socket.unlink(missing_ok=True)
    with subprocess.Popen(DAEMON_COMMAND, env=home.env) as daemon:
        try:
            _wait_for(lambda: signs[until]() or signs["answering"]())
            yield
        finally:
            daemon.kill()


def _stage(home: Home, old: tuple[int, list[str]]) -> str:
    """Where a kill fell. It has to have left the old store or the new one."""
    if (now := _dump(home))[0] == 1:
        assert now == old
        return "migration" if any(home.ours.glob("backups/memory-*")) else "backup"
    with _copy_of(home) as db:
        is_left = db.execute(
            "SELECT 1 FROM messages WHERE NOT split OR extracted < 1 "
            "UNION SELECT 1 FROM sessions WHERE unsummarized_from NOT NULL"
        ).fetchone()
    return "deriving again" if is_left else "after deriving"


def _dump(home: Home) -> tuple[int, list[str]]:
    with _copy_of(home) as db:
        check(db)
        return db.execute("PRAGMA user_version").fetchone()[0], list(db.iterdump())


@contextlib.contextmanager
def _copy_of(home: Home) -> Iterator[sqlite3.Connection]:
    """Opening the store itself would tidy up what the next start should meet."""
    with tempfile.TemporaryDirectory() as folder:
        for file in home.ours.glob("memory.db*"):
            shutil.copy(file, folder)
        with database(Path(folder, "memory.db")) as db:
            yield db


def _differences(expected: Rows, found: Rows) -> Iterator[str]:
    for table in ROWS:
        clean, killed = Counter(expected[table]), Counter(found[table])
        yield from (f"{table}, only in the clean run: {row!r:.200}" for row in clean - killed)
        yield from (f"{table}, only in the killed run: {row!r:.200}" for row in killed - clean)


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "the daemon did not get that far"
        time.sleep(0.002)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--upgrade", action="store_true")
    given = parser.parse_args()
    trial, batch = (run_upgrade, 10) if given.upgrade else (run, 20)
    total: Counter[str] = Counter()
    for number in range(given.kills // batch):  # each on a new store, so that all cost the same
        expected, found, cut_short = trial(batch, given.seed + number)
        if found != expected:
            sys.exit("\n".join(_differences(expected, found)))
        total += cut_short
        rows = sum(map(len, found.values()))
        print(
            f"{batch * (number + 1)} kills; {rows} rows as in a clean run; {dict(total)}",
            flush=True,
        )
