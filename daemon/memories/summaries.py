"""A stretch's summary, which keeps its id when it is made again."""

from ...tasks.records import Statement
from ..store import items, memories, messages
from ..store.database import Connection


def replace_summary(
    db: Connection, uid: str, stretch: list[messages.Stored], summary: Statement | None, origin: str
) -> None:
    sources = [one.id for one in stretch]
    earlier = items.get_memory(db, memories.find(db, uid))
    if earlier is None:
        if summary:
            memories.retrace(
                db, memories.add(db, uid, summary, stretch[-1].position, origin, sources)
            )
        return
    if earlier.is_curated:
        return
    is_unchanged = not set(memories.sources_of(db, earlier.id)) ^ set(sources)
    if earlier.origin == "llm" and origin != "llm" and is_unchanged:
        return
    if summary is None:
        return memories.update(db, earlier.id, status="archived")
    memories.update(
        db,
        earlier.id,
        text=summary.text,
        tags=summary.tags,
        origin=origin,
        status="active",
        last_said=stretch[-1].message.time,
    )
    memories.add_sources(db, earlier.id, sources)
    memories.set_position(db, earlier.id, stretch[-1].position)
    memories.unmark(db, earlier.id)
    memories.retrace(db, earlier.id)
