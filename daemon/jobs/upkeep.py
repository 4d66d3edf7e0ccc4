"""Archive, compact and back up. The last run is stored, so one missed while asleep is made up."""

import time

from ..server.state import State
from ..store import injections, memories, meta, statistics

DAY = 86_400
EVERY_SECONDS = DAY / 2
INJECTION_DAYS = 180


def due(state: State, limit: int) -> list[int]:
    with state.database.read() as db:
        overdue = abs(time.time() - meta.get(db, "last_upkeep", 0)) > EVERY_SECONDS
        return [0] if overdue and statistics.holds_anything(db) else []


def run(state: State, _: int) -> None:
    now = time.time()
    with state.database.write() as db:
        memories.archive_unused(db, now - state.config.archive_after_days * DAY)
        injections.drop_before(db, now - INJECTION_DAYS * DAY)
    if state.database.unused_share() > 0.25:
        state.database.compact()
    state.backups.make(state.database, state.config.backups)
    with state.database.write() as db:
        meta.put(db, "last_upkeep", now)
