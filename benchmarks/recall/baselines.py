"""Each signal alone, over the passages that the daemon stored."""

from collections.abc import Callable

import numpy as np

from benchmarks.harness import Home
from benchmarks.recall.sets import Question
from claude_mem.client.config import Config
from claude_mem.client.protocol import Json
from claude_mem.daemon.index.keywords import Keywords
from claude_mem.daemon.index.tables import Shelf, Shelves
from claude_mem.daemon.index.vectors import Cosines
from claude_mem.daemon.recall.query import weigh_terms
from claude_mem.daemon.server.operations.shapes import entry_json
from claude_mem.daemon.store import entries, scopes
from claude_mem.daemon.store.database import Connection, Database
from claude_mem.daemon.store.items import Source
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Vector


class Baselines:
    def __init__(self, home: Home) -> None:
        self._database, self._shelves = Database(home.paths.data / "memory.db"), Shelves()
        self._embedder = Embedder(Config().embedding_model, home.paths.models)

    def keywords(self, question: Question, k: int) -> list[Json]:
        words = weigh_terms(question.text)
        return self._best(question, k, lambda db, shelf: Keywords(db, shelf, words).scores)

    def vectors(self, question: Question, k: int) -> list[Json]:
        vector = self._embedder.query(question.text)
        return self._best(
            question,
            k,
            lambda db, shelf: Cosines(db, shelf.vectors, vector).of(np.arange(len(shelf))),
        )

    def _best(
        self, question: Question, k: int, score: Callable[[Connection, Shelf], Vector]
    ) -> list[Json]:
        with self._database.read() as db:
            scope = scopes.find(db, f"project:{question.project}") or 0
            with self._shelves.open(db, (scope,)) as shelf:
                order = np.argsort(-score(db, shelf), kind="stable")
                passages = order[shelf.source.values[order] < Source.MEMORY][:k]
                return list(map(entry_json, entries.load(db, shelf.ids.values[passages].tolist())))
