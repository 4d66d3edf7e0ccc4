"""The exact words that a memory came from."""

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store import memories, messages
from ..store.database import Connection
from ..store.items import Memory

LEAD_UP = 6  # messages before its source, in which the assistant may have named a cause


def quotes_of(db: Connection, memory: Memory) -> list[tuple[int, str]]:
    """Each with its message. Format 1 recorded none, so for its memories they are looked for."""
    if recorded := memories.quotes(db, memory.id):
        return recorded
    found = []
    for source in filter(None, (messages.get(db, id) for id in memories.sources_of(db, memory.id))):
        lead_up = messages.preceding(db, source, LEAD_UP) if memory.role == "assistant" else []
        said = [
            (one.id, piece) for one in [source, *lead_up] for piece in sentences(one.message.text)
        ]
        # An edit leaves the checksum of the first wording alone.
        first = [one for one in said if memories.is_first_wording(db, memory.id, one[1])]
        found += first or [
            best for piece in sentences(memory.text) if (best := _likest(piece, said))
        ]
    return list(dict.fromkeys(found))


def _likest(text: str, said: list[tuple[int, str]]) -> tuple[int, str] | None:
    words = set(terms(text))

    def shared(one: tuple[int, str]) -> int:
        return len(words.intersection(terms(one[1])))

    best = max(said, key=shared, default=None)
    return best if best and 2 * shared(best) >= len(words) > 0 else None
