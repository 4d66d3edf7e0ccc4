"""Clear the files and the backups of a missed secret, or of an ignored project's text."""

from dataclasses import dataclass

from ..erasure.erase import Eraser
from ..erasure.purge import Plan
from ..store import meta


@dataclass(frozen=True)
class Scrub:
    eraser: Eraser

    def due(self, limit: int) -> list[int]:
        with self.eraser.database.read() as db:
            return [0] if meta.get(db, meta.TO_SCRUB) else []

    def run(self, _: int) -> None:
        self.eraser.finish()  # or the scrub would mark it as done
        self.eraser.erase([], Plan())
        with self.eraser.database.write(bookkeeping=True) as db:
            meta.put(db, meta.TO_SCRUB, 0)
