"""Give a passage or a memory its vector, newest first."""

from dataclasses import dataclass

from ..index.models import Models
from ..store import embeddings, items
from ..store.database import Database


@dataclass(frozen=True)
class Embed:
    database: Database
    models: Models

    def due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return embeddings.to_embed(db, limit) if self.models.embedder else []

    def memories_due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return embeddings.memories_to_embed(db, limit) if self.models.embedder else []

    def run(self, id: int) -> None:
        with self.database.read() as db:
            item = items.get(db, id)
        if item and (embedder := self.models.embedder):
            (vector,) = embedder([item.text])
            with self.database.write() as db:
                embeddings.put_vector(db, id, vector, embedder.identity)
