"""Where a query may look."""

import math
from dataclasses import dataclass

import numpy as np

from ..index.tables import Table
from ..index.vectors import Mask
from ..store import listing
from ..store.database import Connection
from ..store.items import Item, Memory, Scopes


@dataclass(frozen=True)
class Where:
    scopes: Scopes
    session: int | None = None
    since: float | None = None
    until: float | None = None
    type: str | None = None
    tags: tuple[str, ...] = ()
    archived: bool = False
    status: str | None = None

    def admits(self, item: Item) -> bool:
        return (
            (self.archived or self.status is not None or item.status != "archived")
            and self.status in (None, "any", item.status)
            and self.type in (None, item.type)
            and set(self.tags) <= set(item.tags if isinstance(item, Memory) else ())
            and (self.session in (None, item.session_id) or item.scope.startswith("session:"))
            and (self.since or -math.inf) <= item.time <= (self.until or math.inf)
        )

    def mask(self, db: Connection, table: Table) -> Mask | None:
        """The same filters on the index's rows, so that the few which pass are not crowded out."""
        masks = []
        if self.type or self.tags or self.status not in (None, "any", "active"):
            only = listing.Filter(self.scopes, None, self.type, self.tags, self.status or "any")
            masks.append(table.mask_of(listing.memory_ids(db, only)))
        if self.session is not None:
            masks.append((table.session.values == self.session) | (table.session.values < 0))
        if self.since is not None:
            masks.append(table.time.values >= self.since)
        if self.until is not None:
            masks.append(table.time.values <= self.until)
        return np.logical_and.reduce(masks) if masks else None
