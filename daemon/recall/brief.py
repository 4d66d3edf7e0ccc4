"""What a conversation should know from the start."""

from itertools import chain, zip_longest

from ...tasks.text.terms import terms
from ..store import items, listing
from ..store.database import Connection
from ..store.items import Item
from ..store.listing import Filter
from .conversation import Conversation
from .hits import retells

TYPES = ("decision", "preference", "warning", "fact")


def brief_for(db: Connection, conversation: Conversation, count: int) -> list[Item]:
    """Pinned memories, then the weightiest of each type in turn, then where work stopped."""

    def usable(ids: list[int]) -> list[Item]:
        found = items.load(db, ids)
        return [one for one in found if conversation.may_see(one) and conversation.is_current(one)]

    pinned = usable(listing.pinned(db, conversation.scopes))
    by_type = [
        usable(listing.weightiest(db, conversation.scopes, type, 2 * count)) for type in TYPES
    ]
    standing = [item for item in chain.from_iterable(zip_longest(*by_type)) if item]
    latest = listing.memory_ids(db, Filter(conversation.scopes, type="summary", status="active"), 3)
    told = {term for item in standing[: count - 1] for term in terms(item.text)}
    stopped = [
        item
        for item in usable(latest)[:1]
        if item not in pinned and not retells(set(terms(item.text)), told)
    ]
    return [*pinned, *standing[: max(0, count - len(pinned) - len(stopped))], *stopped][:count]
