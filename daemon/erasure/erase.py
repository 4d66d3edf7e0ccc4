"""An erasure, in the order that survives a crash: record it, delete the rows, scrub the files."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from ...tasks.text.terms import clear_cache
from ..capture.settings import Settings
from ..store import meta, sharing
from ..store.backups import Backups
from ..store.database import Database
from ..store.tombstones import ALWAYS, Forgotten, Tombstone, Tombstones
from .purge import Plan, plan_purge, purge


@dataclass(frozen=True)
class Eraser:
    database: Database
    tombstones: Tombstones
    backups: Backups
    settings: Settings
    clear_caches: Callable[[], None]

    def erase(self, tombstones: Collection[Tombstone], plan: Plan) -> None:
        """Carry out a plan that was made while holding `database.changing`, which is still held."""
        with self.database.read() as db:
            is_linked = bool(meta.get(db, meta.LINK))  # another machine may have what we lack
        # With nothing found there is nothing to record, but a backup may hold an earlier wording.
        if plan or is_linked:
            self.tombstones.add([*_dated(tombstones, plan), *_named(plan)])
        self._carry_out(plan)

    def finish(self) -> None:
        """Carry out the tombstones that the database has not seen to the end."""
        with self.database.read() as db:
            done = meta.get(db, "tombstones_done", 0)
            if done == self.tombstones.count:
                return
            plan = plan_purge(db, Forgotten(islice(self.tombstones.read(), done, None)))
        self.tombstones.add(_named(plan))
        self._carry_out(plan)

    def _carry_out(self, plan: Plan) -> None:
        with self.database.write(durable=True) as db:
            purge(db, plan)
            sharing.drop_forgotten(db, self.tombstones)
            meta.put(db, meta.ERASURES, meta.get(db, meta.ERASURES, 0) + 1)
        self.clear_caches()
        clear_cache()
        self.backups.drop_all()  # before the vacuum, which needs the room
        self.database.compact()
        with self.database.write(durable=True) as db:
            meta.put(db, "tombstones_done", self.tombstones.count)
        self.backups.make(self.database, self.settings.config.backups)


def _named(plan: Plan) -> Iterator[Tombstone]:
    """Summaries are not named: they are written anew from what is left."""
    for memory in plan.memories.values():
        if memory.type != "summary":
            yield Tombstone.for_id("memory", memory.uid)
    yield from (Tombstone.for_id("message", uid) for uid in plan.actions)


def _dated(tombstones: Collection[Tombstone], plan: Plan) -> Iterator[Tombstone]:
    """What is said from now on is new, though a clock that was ahead dated something later."""
    now = time.time()
    ahead = sorted(one for one in plan.times() if one > now)
    for stone in tombstones:
        if stone.before == ALWAYS:
            yield from (stone.until(now), *map(stone.only_at, ahead))
        else:
            yield stone
