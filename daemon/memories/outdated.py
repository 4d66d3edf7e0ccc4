"""The wordings that no longer hold, because a choice was changed or a memory edited."""

from collections.abc import Sequence

from ..store import items, memories
from ..store.database import Connection
from ..store.items import Memory
from .quotes import quotes_of


def before_the_edit(db: Connection, memory: Memory) -> list[str]:
    if not memories.is_edited(db, memory.id):
        return []
    former = memories.former_text(db, memory.id)
    return [former] if former else [quote.text for quote in quotes_of(db, memory)]


def outdated_in(db: Connection, messages: Sequence[int]) -> list[tuple[str, float]]:
    """Those that these messages state, each with the time until which it held."""
    found = []
    for memory in items.load_memories(db, memories.outdated_in(db, messages)):
        found += [(text, memory.last_said) for text in before_the_edit(db, memory)]
        if memory.status == "superseded":
            successor = items.get_memory(db, memory.superseded_by)
            found.append((memory.text, successor.time if successor else float("inf")))
    return found
