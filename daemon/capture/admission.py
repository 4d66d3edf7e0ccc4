"""What may be stored of a text: nothing private, forbidden, secret or forgotten."""

from dataclasses import dataclass

from ...tasks.admit import admit
from ..store import scopes
from ..store.database import Connection
from ..store.items import Position
from ..store.tombstones import Tombstones
from .settings import Settings


@dataclass(frozen=True)
class Admission:
    settings: Settings
    tombstones: Tombstones

    def of(self, db: Connection, text: str, position: Position) -> str | None:
        clean = admit(text, self.settings.config.forbidden_keywords)
        if clean and self.tombstones.count:
            names = scopes.names_around(db, position.scope, position.session)
            return self.tombstones.strip(clean, names, position.time) or None
        return clean
