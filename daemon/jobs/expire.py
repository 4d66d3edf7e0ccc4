"""Set a memory aside once its expiry has passed."""

import time

from ..server.state import State
from ..store import memories


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        return memories.past_expiry(db, time.time(), limit)


def run(state: State, id: int) -> None:
    with state.database.write() as db:
        memories.expire(db, id, time.time())
