"""What a conversation should know from the start."""

from itertools import chain, zip_longest

from ...tasks.text.terms import terms
from ..store import entries
from ..store.database import Connection
from ..store.entries import Entry, Filter
from .conversation import Audience
from .hits import retells

TYPES = ("decision", "preference", "warning", "fact")


def brief_for(db: Connection, audience: Audience, count: int) -> list[Entry]:
    """Pinned memories, then the weightiest of each type in turn, then where work stopped."""

    def usable(ids: list[int]) -> list[Entry]:
        found = entries.load(db, ids)
        return [one for one in found if audience.may_see(one) and audience.is_current(one)]

    pinned = usable(entries.pinned(db, audience.scopes))
    by_type = [usable(entries.weightiest(db, audience.scopes, type, 2 * count)) for type in TYPES]
    standing = [entry for entry in chain.from_iterable(zip_longest(*by_type)) if entry]
    latest = entries.memory_ids(db, Filter(audience.scopes, type="summary", status="active"), 3)
    told = {term for entry in standing[: count - 1] for term in terms(entry.text)}
    stopped = [
        entry
        for entry in usable(latest)[:1]
        if entry not in pinned and not retells(set(terms(entry.text)), told)
    ]
    return [*pinned, *standing[: max(0, count - len(pinned) - len(stopped))], *stopped][:count]
