"""Half a million passages in one project.

Embedding them would take hours, so they are made from the real ones. The first are the real
passages themselves. Each of the others joins the first half of one to the second half of another
and adds a made-up identifier; its vector is the sum of their two, plus noise.
"""

import time
from collections.abc import Iterator
from itertools import islice
from statistics import mean

import numpy as np

from benchmarks.harness import Home
from benchmarks.recall.sets import Question
from benchmarks.speed.measuring import megabytes, row, seconds, time_hooks
from claude_mem.client.config import Config
from claude_mem.daemon.index.tables import Index
from claude_mem.daemon.index.vectors import Cosines, largest
from claude_mem.daemon.server.schedule import VERSIONS
from claude_mem.daemon.store import embeddings, items, messages, meta, scopes, sessions, versions
from claude_mem.daemon.store.database import Database
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Message, Session, Vector

PASSAGES = 500_000
SESSION_LENGTH = 100
NOISE = 0.4


def real_passages(home: Home) -> tuple[list[str], Vector]:
    with Database(home.paths.data / "memory.db").read() as db:
        blobs = {id: blob for _, id, blob in embeddings.vectors_after(db, None, 0)}
        found = [item for item in items.load(db, list(blobs)) if isinstance(item, items.Passage)]
    return [one.text for one in found], embeddings.decode_vectors([blobs[one.id] for one in found])


def measure(home: Home, texts: list[str], vectors: Vector, questions: list[Question]) -> None:
    embedder = Embedder(Config().embedding_model, home.paths.models)
    database = Database(home.paths.data / "memory.db")
    fill(database, f"project:{home.project()}", varied(texts, vectors), embedder.identity)
    row(
        "Its sign scan, recall@10 to the exact one",
        f"{_scan_recall(database, embedder, questions):.3f}",
    )
    database.close()
    home.sync()
    first = seconds(lambda: home.ask("search", query="warm up", cwd=home.project(), fast=True))
    row("Prompt hook with 500,000 passages", time_hooks(home, questions, home.project()))
    row("Its first search after a start, and its memory", f"{first:.1f} s, {megabytes(home)} MB")


def varied(texts: list[str], vectors: Vector) -> Iterator[tuple[str, Vector]]:
    yield from zip(texts, vectors, strict=True)
    chance, size = np.random.default_rng(0), vectors.shape[1]
    while True:
        a, b = chance.integers(len(texts), size=2)
        head, tail = texts[a][: len(texts[a]) // 2], texts[b][len(texts[b]) // 2 :]
        vector = vectors[a] + vectors[b] + chance.normal(0, NOISE / size**0.5, size)
        yield f"{head} job{chance.integers(10**6)} {tail}"[:700], vector.astype(np.float32)


def fill(
    database: Database, project: str, passages: Iterator[tuple[str, Vector]], model: str
) -> None:
    with database.write() as db:
        versions.mark_outdated(db, VERSIONS)  # or the daemon would derive everything again
        embeddings.use_vector_model(db, model)
        scope = scopes.ensure(db, project)
    for number in range(PASSAGES // SESSION_LENGTH):
        with database.write() as db:
            session = sessions.ensure(db, Session(f"session-{number}", "claude-code"), scope)
            for turn, (text, vector) in enumerate(islice(passages, SESSION_LENGTH)):
                when = 1.7e9 + number * 10_000 + turn
                said = Message(f"{number}-{turn}", "assistant" if turn % 2 else "user", text, when)
                id = messages.add(db, session, said, turn)
                messages.set_extracted(db, id)
                embeddings.put_vector(db, messages.passages_of(db, id)[0], vector, model)
            sessions.set_unsummarized_from(db, session.id, None)
    with database.write() as db:
        meta.put(db, "last_upkeep", time.time())


def _scan_recall(database: Database, embedder: Embedder, questions: list[Question]) -> float:
    queries = np.array([embedder.query(one.text) for one in questions])
    with database.read() as db, Index().open(db, None) as table:
        stored = embeddings.vectors_after(
            db, None, 0
        )  # in the order of the rows, as they were filled
        pages = iter(lambda: stored.fetchmany(10_000), [])
        exact = np.concatenate(
            [embeddings.decode_vectors([row[2] for row in page]) @ queries.T for page in pages]
        )
        return mean(
            len(
                np.intersect1d(
                    largest(cosines, 10), Cosines(db, table.vectors, query).best(10, None)
                )
            )
            / 10
            for query, cosines in zip(queries, exact.T, strict=True)
        )
