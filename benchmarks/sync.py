"""What one new conversation costs a linked folder and the other machine, with a short history and
with a long one. On Linux; it takes about four minutes.

python -m benchmarks.sync

The histories are made-up words with random vectors, since embedding them would take hours. The
second machine starts from a copy of the first one's data folder. Both pairs run side by side.
"""

import random
import shutil
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from benchmarks.harness import Home
from benchmarks.speed.measuring import cpu_seconds
from claude_mem.client.config import Config
from claude_mem.daemon.store import embeddings, messages, meta, scopes, sessions
from claude_mem.daemon.store.database import Database
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Message, Session

SIZES = 1_000, 100_000
CONVERSATIONS = 40  # enough for small parcels to be merged once
TURNS, SESSION_LENGTH = 10, 100
WORDS = [f"{a}{b}{c}{d}" for a in "bdfgklmnprst" for b in "aeiou" for c in "lmnrs" for d in "aeo"]


class Pair:
    def __init__(self, desk: Home, laptop: Home, passages: int) -> None:
        self.desk, self.laptop, self.folder = desk, laptop, desk.project("linked")
        self.written: dict[Path, int] = {}
        self._chance = random.Random(0)
        desk.configure(backups=0)
        desk.sync(), desk.stop()
        fill(desk, passages)
        desk.ask("link", folder=self.folder)
        desk.sync(), desk.stop()
        shutil.copytree(desk.ours, laptop.ours, dirs_exist_ok=True)
        self.converse()  # each machine loads its models and its index

    def converse(self) -> None:
        turns = ["Always run the linter first.", *(prose(self._chance) for _ in range(TURNS - 1))]
        self.desk.converse(self.desk.project(), *turns, days_ago=1)
        counts = set()
        for home in (self.desk, self.laptop):
            counts.add(home.sync()["passages"])
            self.written |= {file: file.stat().st_size for file in self.folder.glob("*/*.parcel")}
        assert len(counts) == 1, "the conversation has not arrived"

    def spent(self) -> np.ndarray:
        seconds = [cpu_seconds(self.laptop), cpu_seconds(self.desk)]
        return np.array([sum(self.written.values()), *np.multiply(seconds, 1000)])


def prose(chance: random.Random) -> str:
    return " ".join(chance.choices(WORDS, k=30)).capitalize() + "."


def fill(home: Home, passages: int) -> None:
    embedder, chance = Embedder(Config().embedding_model, home.paths.models), random.Random(1)
    noise, size = np.random.default_rng(0), len(embedder.query("its size"))
    database = Database(home.paths.data / "memory.db")
    for number in range(passages // SESSION_LENGTH):
        with database.write() as db:
            scope = scopes.ensure(db, f"project:{home.project()}")
            session = sessions.ensure(db, Session(f"session-{number}", "claude-code"), scope)
            for turn in range(SESSION_LENGTH):
                when, role = 1.7e9 + number * 10_000 + turn, "assistant" if turn % 2 else "user"
                said = Message(f"{number}-{turn}", role, prose(chance), when)
                messages.set_extracted(db, id := messages.add(db, session, said, turn))
                vector = noise.normal(0, size**-0.5, size).astype(np.float32)
                embeddings.put_vector(
                    db, messages.passages_of(db, id)[0], vector, embedder.identity
                )
            sessions.set_unsummarized_from(db, session.id, None)
            meta.put(db, "last_upkeep", time.time())
    database.close()


def main(sizes: list[int]) -> None:
    with ExitStack() as homes:
        pairs = [Pair(*(homes.enter_context(Home()) for _ in range(2)), size) for size in sizes]
        before = [pair.spent() for pair in pairs]
        for _ in range(CONVERSATIONS):
            for pair in pairs:
                pair.converse()
        short, long = (np.array([pair.spent() for pair in pairs]) - before) / CONVERSATIONS
    print(f"{'For one conversation, with passages':40}{sizes[0]:>10,}{sizes[1]:>10,}")
    names = "Bytes written to the folder", "CPU of the other machine, ms", "CPU of its own, ms"
    for name, few, many in zip(names, short, long, strict=True):
        print(f"{name:40}{few:10,.0f}{many:10,.0f}{many / few:8.2f}x")


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))
