"""From what a person asks to forget to the tombstones that say it."""

from collections.abc import Iterator

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store import items, listing, memories, messages, scopes, sessions, statistics
from ..store.database import Connection
from ..store.items import Item, Memory
from ..store.tombstones import Tombstone

# A shorter text, such as "ok" or "8080", turns up by chance in what has nothing to do with it.
DISTINCTIVE_LENGTH = 12


def for_item(db: Connection, item: Item, now: float) -> Iterator[Tombstone]:
    """A memory or passage, the sentences that it came from, and its words wherever they recur."""
    before = max(now, item.time)
    scope = None if item.scope == "global" else item.scope
    if isinstance(item, Memory):
        yield Tombstone.for_id("memory", item.uid)
    if item.type == "summary":
        return
    # An extracted memory may join sentences that were said apart.
    extracted = isinstance(item, Memory) and item.message is not None
    for piece in dict.fromkeys([item.text, *(sentences(item.text) if extracted else ())]):
        if _is_distinctive(text := piece.rstrip(".。")):
            yield Tombstone.for_text(text, scope, before, whole_words=True)
    words = set(terms(item.text))
    sources = (
        memories.sources_of(db, item.id) if isinstance(item, Memory) else [item.message_id or 0]
    )
    for source in filter(None, (messages.get(db, id) for id in sources)):
        pieces = sentences(source.message.text)
        said = max(pieces, key=lambda piece: len(words.intersection(terms(piece))))
        if len(pieces) > 1 and _is_distinctive(said) and words.intersection(terms(said)):
            yield Tombstone.for_text(
                said, scope, max(before, source.message.time), whole_words=True
            )
        else:
            yield Tombstone.for_id("message", source.message.id)


def for_text(db: Connection, text: str, scope: str | None, now: float) -> Iterator[Tombstone]:
    before = max(now, statistics.latest_time(db))  # another machine's clock may be ahead
    yield Tombstone.for_text(text, scope, before, whole_words=False)


def for_everything_in(db: Connection, scope: str | None) -> Iterator[Tombstone]:
    scope_id = None if scope is None else scopes.find(db, scope) or 0
    kind, _, uid = (scope or "").partition(":")
    session = sessions.find(db, uid) if kind == "session" else None
    for stored in messages.every(db, scope=scope_id, session=session and session.id):
        yield Tombstone.for_id("message", stored.message.id)
    only = listing.Filter(None if scope_id is None else (scope_id,))
    for item in items.load_memories(db, listing.memory_ids(db, only)):
        if item.type != "summary" or item.message is None:
            yield Tombstone.for_id("memory", item.uid)


def _is_distinctive(text: str) -> bool:
    return len(text.encode()) >= DISTINCTIVE_LENGTH
