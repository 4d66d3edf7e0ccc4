"""Clear the files and the backups of text that capture has found to be an ignored project's."""

from dataclasses import dataclass

from ..capture.corrections import TO_SCRUB
from ..erasure.erase import Eraser
from ..erasure.purge import Plan
from ..store import meta


@dataclass(frozen=True)
class Scrub:
    eraser: Eraser

    def due(self, limit: int) -> list[int]:
        with self.eraser.database.read() as db:
            return [0] if meta.get(db, TO_SCRUB) else []

    def run(self, _: int) -> None:
        self.eraser.erase([], Plan())
        with self.eraser.database.write(bookkeeping=True) as db:
            meta.put(db, TO_SCRUB, 0)
