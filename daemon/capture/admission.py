"""What may be stored of a text: nothing private, forbidden, secret or forgotten."""

from dataclasses import dataclass, field

from ...tasks.admit import admit
from ...tasks.ahead import Admitted
from ..store import scopes
from ..store.database import Connection
from ..store.items import Position
from ..store.tombstones import Tombstones
from .settings import Settings


@dataclass(frozen=True)
class Admission:
    settings: Settings
    tombstones: Tombstones
    admitted: Admitted = field(default_factory=dict)  # worked out ahead

    def of(self, db: Connection, text: str, position: Position) -> str | None:
        forbidden = self.settings.config.forbidden_keywords
        clean = self.admitted[text] if text in self.admitted else admit(text, forbidden)
        if clean and self.tombstones.count:
            names = scopes.names_around(db, position.scope, position.session)
            return self.tombstones.strip(clean, names, position.time) or None
        return clean
