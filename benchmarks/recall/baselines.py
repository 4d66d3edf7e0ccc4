"""Each signal alone, over the passages that the daemon stored."""

from collections.abc import Callable

import numpy as np

from benchmarks.harness import Home
from benchmarks.recall.sets import Question
from claude_mem.client.config import Config
from claude_mem.client.protocol import Json
from claude_mem.daemon.index.keywords import Keywords
from claude_mem.daemon.index.tables import Index, Table
from claude_mem.daemon.index.vectors import Cosines
from claude_mem.daemon.recall.query import weigh_terms
from claude_mem.daemon.server.operations.shapes import item_json
from claude_mem.daemon.store import items, scopes
from claude_mem.daemon.store.database import Connection, Database
from claude_mem.daemon.store.items import Source
from claude_mem.tasks.models.serving import Embedder
from claude_mem.tasks.records import Vector


class Baselines:
    def __init__(self, home: Home) -> None:
        self._database, self._tables = Database(home.paths.data / "memory.db"), Index()
        self._embedder = Embedder(Config().embedding_model, home.paths.models)

    def keywords(self, question: Question, k: int) -> list[Json]:
        words = weigh_terms(question.text)
        return self._best(question, k, lambda db, table: Keywords(db, table, words).scores)

    def vectors(self, question: Question, k: int) -> list[Json]:
        vector = self._embedder.query(question.text)
        return self._best(
            question,
            k,
            lambda db, table: Cosines(db, table.vectors, vector).of(np.arange(len(table))),
        )

    def _best(
        self, question: Question, k: int, score: Callable[[Connection, Table], Vector]
    ) -> list[Json]:
        with self._database.read() as db:
            scope = scopes.find(db, f"project:{question.project}") or 0
            with self._tables.open(db, (scope,)) as table:
                order = np.argsort(-score(db, table), kind="stable")
                passages = order[table.source.values[order] < Source.MEMORY][:k]
                return list(map(item_json, items.load(db, table.ids.values[passages].tolist())))
