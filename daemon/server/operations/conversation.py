"""conversation."""

import re
from typing import Annotated

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.text.terms import UNSPACED, terms
from ...memories.quotes import quotes_of
from ...store import conversations, messages, sessions
from ...store.database import Connection
from ...store.items import Item, Memory
from ..app import App
from .fields import item_with
from .ignored import visible_parts
from .shapes import iso

LEAD_UP = 1  # messages before an item's own
# A word, or in a script without spaces each pair of characters.
_WORD = re.compile(rf"([^\W{UNSPACED}]+)|(?=([{UNSPACED}]{{2}}))")


def conversation(
    app: App,
    session: str | None = None,
    id: str | None = None,
    offset: Annotated[int, Field(ge=0, le=10**9)] | None = None,
    limit: Annotated[int, Field(ge=1, le=100)] = 20,
    query: Annotated[str, Field(max_length=10_000)] = "",
) -> Json:
    """A page of a session's messages, or of those around the item `id`.

    `quotes` are the item's own words in a message, and `matches` the words that a `query` finds.
    """
    if (session is None) == (id is None):
        raise MemError("bad_request", "Give either a `session` or the `id` of an item.")
    with app.database.read() as db:
        item = None if id is None else item_with(db, id)
        uid = session or (item and item.session) or ""
        parts = visible_parts(db, app.settings.ignore(), uid)
        ids = conversations.message_ids(db, [part.id for part in parts])
        source = item.message_id if item else None
        if offset is None:
            offset = max(0, ids.index(source) - LEAD_UP) if source and source in ids else 0
        page = [one for id in ids[offset : offset + limit] if (one := messages.get(db, id))]
        quotes = _quotes(db, item) if item else []
        ignored = len(parts) < len(sessions.parts(db, uid))
    said = [
        {
            "role": one.message.role,
            "author": one.message.author,
            "text": one.message.text,
            "time": iso(one.message.time),
            "source": one.id == source,
            "quotes": [text for message, text in quotes if message == one.id],
        }
        for one in page
    ]
    texts = [one.message.text for one in page] + ([item.text] if item else [])
    return {
        "messages": said,
        "offset": offset,
        "total": len(ids),
        "ignored": ignored,
        "matches": _matches(query, texts),
    }


def _quotes(db: Connection, item: Item) -> list[tuple[int, str]]:
    if not isinstance(item, Memory):
        return [(item.message_id or 0, item.text)]
    return [*quotes_of(db, item)]


def _matches(query: str, texts: list[str]) -> list[str]:
    if not (wanted := set(terms(query))):
        return []
    found = [match for text in texts for match in _WORD.findall(text)]
    words = {word for word, _ in found if not wanted.isdisjoint(terms(word))}
    pairs = {pair for _, pair in found if any(one in wanted for one in terms(pair) if one[1:])}
    return sorted(words | pairs)
