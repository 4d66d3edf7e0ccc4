"""A stretch's summary, which keeps its id when it is made again."""

from ...tasks.records import Statement
from ..store import items, memories, messages
from ..store.database import Connection


def replace_summary(
    db: Connection, uid: str, stretch: list[messages.Stored], summary: Statement | None
) -> None:
    sources = [one.id for one in stretch]
    earlier = items.get_memory(db, memories.find(db, uid))
    if earlier is None:
        if summary:
            memories.retrace(
                db, memories.add(db, uid, summary, stretch[-1].position, "assistant", sources)
            )
        return
    if earlier.is_curated or (earlier.origin == "llm" and _still_covers(db, earlier.id, stretch)):
        return
    if summary is None:
        return memories.update(db, earlier.id, status="archived")
    memories.update(
        db,
        earlier.id,
        text=summary.text,
        tags=summary.tags,
        origin="assistant",
        status="active",
        last_said=stretch[-1].message.time,
    )
    memories.add_sources(db, earlier.id, sources)
    memories.set_position(db, earlier.id, stretch[-1].position)
    memories.unmark(db, earlier.id)
    memories.retrace(db, earlier.id)


def _still_covers(db: Connection, summary: int, stretch: list[messages.Stored]) -> bool:
    """Reading a transcript again may add to a stretch, though nothing more was said."""
    sources = set(memories.sources_of(db, summary))
    covered = [one.message.time for one in stretch if one.id in sources]
    spoken = (one.message for one in stretch if one.message.kind not in messages.UNSPOKEN)
    return 0 < len(covered) == len(sources) and all(one.time <= max(covered) for one in spoken)
