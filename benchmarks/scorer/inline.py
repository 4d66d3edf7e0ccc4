"""The daemon's own code in this process, with embeddings kept from run to run."""

import os
import pickle
from pathlib import Path
from typing import Any

from benchmarks.harness import Home
from claude_mem.client.protocol import Json
from claude_mem.daemon.server.app import App
from claude_mem.daemon.server.operations import answer
from claude_mem.daemon.server.schedule import local_jobs, slow_jobs
from claude_mem.tasks.records import Vector


class InlineHome(Home):
    def __init__(self, vectors: Path) -> None:
        super().__init__()
        os.environ.clear()
        os.environ.update(self.env)
        self.configure(reranker_model="", backups=0)
        self.app = App(self.paths, restart=lambda: None)
        self._jobs = [*slow_jobs(self.app), *local_jobs(self.app)]
        self._file = vectors
        self._vectors = pickle.loads(vectors.read_bytes()) if vectors.exists() else {}
        self.sync()
        embedder = self.app.models.embedder
        embed = embedder._unit

        def embed_once(text: str) -> Vector:
            if text not in self._vectors:
                self._vectors[text] = embed(text)
            return self._vectors[text]

        embedder._unit = embed_once

    def ask(self, op: str, **fields: Any) -> Json:
        plain = {name: str(one) if isinstance(one, Path) else one for name, one in fields.items()}
        return answer(self.app, {"op": op, **plain})

    def sync(self) -> Json:
        self.app.watcher.scan()
        self.app.deferred.settle(10)
        while work := next(((job, ids) for job in self._jobs if (ids := job.due(500))), None):
            for id in work[1]:
                work[0].run(id)
        return {}

    def stop(self) -> None:
        self.app.deferred.settle(10)
        self.app.database.close()
        self._file.write_bytes(pickle.dumps(self._vectors))
