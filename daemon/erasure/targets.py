"""From what a person asks to forget to the tombstones that say it."""

from collections.abc import Iterator

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store import entries, memories, messages, scopes, sessions, statistics
from ..store.database import Connection
from ..store.entries import Entry
from ..store.tombstones import Tombstone

# A shorter text, such as "ok" or "8080", turns up by chance in what has nothing to do with it.
DISTINCTIVE_LENGTH = 12


def for_entry(db: Connection, entry: Entry, now: float) -> Iterator[Tombstone]:
    """A memory or passage, the sentences that it came from, and its words wherever they recur."""
    before = max(now, entry.time)
    scope = None if entry.scope == "global" else entry.scope
    if entry.memory:
        yield Tombstone.for_id("memory", entry.memory.uid)
    if entry.type == "summary":
        return
    # An extracted memory may join sentences that were said apart.
    extracted = entry.memory is not None and entry.message is not None
    for piece in dict.fromkeys([entry.text, *(sentences(entry.text) if extracted else ())]):
        if _is_distinctive(text := piece.rstrip(".。")):
            yield Tombstone.for_text(text, scope, before, whole_words=True)
    words = set(terms(entry.text))
    sources = memories.sources_of(db, entry.id) if entry.memory else [entry.message_id or 0]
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
    only = entries.Filter(None if scope_id is None else (scope_id,))
    for entry in entries.load(db, entries.memory_ids(db, only)):
        if entry.memory and (entry.type != "summary" or entry.message is None):
            yield Tombstone.for_id("memory", entry.memory.uid)


def _is_distinctive(text: str) -> bool:
    return len(text.encode()) >= DISTINCTIVE_LENGTH
