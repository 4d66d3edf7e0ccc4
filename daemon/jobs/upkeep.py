"""Expire, archive, compact and back up."""

import time
from dataclasses import dataclass

from ..capture.settings import Settings
from ..store import injections, memories, meta, sessions, statistics
from ..store.backups import Backups
from ..store.database import Database

DAY = 86_400
EVERY_SECONDS = DAY / 2
INJECTION_DAYS = 180


@dataclass(frozen=True)
class Upkeep:
    database: Database
    settings: Settings
    backups: Backups

    def expired(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return memories.past_expiry(db, time.time(), limit)

    def expire(self, id: int) -> None:
        with self.database.write() as db:
            memories.expire(db, id, time.time())

    def due(self, limit: int) -> list[int]:
        """The last run is stored, so one missed while asleep is made up."""
        with self.database.read() as db:
            overdue = abs(time.time() - meta.get(db, "last_upkeep", 0)) > EVERY_SECONDS
            return [0] if overdue and statistics.holds_anything(db) else []

    def run(self, _: int) -> None:
        now, config = time.time(), self.settings.config
        with self.database.write() as db:
            memories.archive_unused(db, now - config.archive_after_days * DAY)
            injections.drop_before(db, now - INJECTION_DAYS * DAY)
            sessions.drop_endings_before(db, now - DAY)
        if self.database.unused_share() > 0.25:
            self.database.compact()
        self.backups.make(self.database, config.backups)
        with self.database.write() as db:
            meta.put(db, "last_upkeep", now)
