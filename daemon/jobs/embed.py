"""Give a passage or a memory its vector, newest first."""

from ..server.state import State
from ..store import entries, items


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        return items.to_embed(db, limit) if state.models.embedder else []


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        entry = entries.get(db, id)
    if entry and (embedder := state.models.embedder):
        (vector,) = embedder([entry.text])
        with state.database.write() as db:
            items.put_vector(db, id, vector, embedder.identity)
