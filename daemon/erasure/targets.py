"""From what a person asks to forget to the tombstones that say it."""

from collections.abc import Iterator

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ...tasks.work.cures import AFTERMATH
from ..memories.quotes import Quote, quotes_of
from ..store import actions, erasing, items, listing, memories, messages, scopes, sessions
from ..store.database import Connection
from ..store.items import Item, Memory
from ..store.tombstones import Tombstone

# A shorter text, such as "ok" or "8080", turns up by chance in what has nothing to do with it.
DISTINCTIVE_LENGTH = 12


def for_item(db: Connection, item: Item) -> Iterator[Tombstone]:
    """A memory or passage, the words that it came from, and both wherever they recur."""
    if isinstance(item, Memory):
        yield Tombstone.for_id("memory", item.uid)
        if item.type == "summary":
            return
        yield from _for_cured_commands(db, item)
        quotes = quotes_of(db, item)
        is_extracted = item.message and item.origin != "work"
        # An extracted memory may join sentences that were said apart.
        texts = [item.text, *(sentences(item.text) if is_extracted else ())]
        texts += [piece for quote in _telling(db, item, quotes) for piece in sentences(quote.text)]
    else:
        quotes, texts = [Quote(item.message_id or 0, item.text)], [item.text]
    names = {item.scope}
    for quote in quotes:
        if said := messages.get(db, quote.message):
            names.add(scopes.name_of(db, said.scope))  # the memory may have been moved since
            yield _in_its_message(db, said, quote.text)
    for text in dict.fromkeys(text.rstrip(".。") for text in texts):
        if _is_distinctive(text):
            for scope in [None] if "global" in names else sorted(names):
                yield Tombstone.for_text(text, scope, whole_words=True)


def for_everything_in(db: Connection, scope: str | None) -> Iterator[Tombstone]:
    scope_id = None if scope is None else scopes.find(db, scope) or 0
    kind, _, uid = (scope or "").partition(":")
    parts = [part.id for part in sessions.parts(db, uid)] if kind == "session" else []
    said = [messages.every(db, session=part) for part in parts]
    for stored in (one for some in said or [messages.every(db, scope=scope_id)] for one in some):
        yield Tombstone.for_id("message", stored.message.id)
    for action, cell in erasing.actions(db):
        if scope_id in (None, cell.scope) or cell.session in parts:
            yield Tombstone.for_id("message", action)
    ids = listing.memory_ids(db, listing.Filter(None if scope_id is None else (scope_id,)))
    ids += [id for part in parts for id in erasing.memories_of_session(db, part)]
    for item in items.load_memories(db, ids):
        if item.type != "summary" or item.message is None:
            yield Tombstone.for_id("memory", item.uid)


def _for_cured_commands(db: Connection, memory: Memory) -> Iterator[Tombstone]:
    """A cure came from the commands that failed, and those that then worked."""
    for id, way in erasing.cured(db, memory.id):
        if failure := actions.get(db, id):
            after = actions.following(db, failure, AFTERMATH)
            worked = [one for one in after if way and way in one.target and not one.failed][:1]
            yield from (Tombstone.for_id("message", one.uid) for one in [failure, *worked])


def _telling(db: Connection, memory: Memory, quotes: list[Quote]) -> list[Quote]:
    """Without a "yes, go ahead", which stands for something else wherever it recurs."""
    sources, words = memories.sources_of(db, memory.id), set(terms(memory.text))
    if all(quote.message in sources for quote in quotes) and memories.is_edited(db, memory.id):
        return quotes
    return [
        quote
        for quote in quotes
        if quote.message not in sources or words.intersection(terms(quote.text))
    ]


def _in_its_message(db: Connection, said: messages.Stored, text: str) -> Tombstone:
    session = sessions.get(db, said.session)
    if session is None or text.strip() == said.message.text.strip():
        return Tombstone.for_id("message", said.message.id)
    stone = Tombstone.for_text(text, f"session:{session.uid}", not _is_distinctive(text))
    return stone.only_at(said.message.time)


def _is_distinctive(text: str) -> bool:
    return len(text.encode()) >= DISTINCTIVE_LENGTH
