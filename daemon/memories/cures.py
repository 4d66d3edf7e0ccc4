"""A cure is one memory, however often it is found. It stands while it works.

A diagnosis with no way round is a suggestion until its failure comes back.
"""

from collections.abc import Iterable

from ...tasks.records import Statement
from ...tasks.work.cures import Cure
from ...tasks.work.matching import RECURRING
from ..store import cures, items, memories
from ..store.database import Connection

IMPORTANCE = 0.6  # so that one whose failure never came back is archived in time


def save_cure(
    db: Connection, cure: Cure, text: str, uid: str, position: items.Position, same: int | None
) -> int:
    """`same` is the known cure that it repeats. That gains its wording if this one says why."""
    sources = [cure.remark.id] if cure.remark else []
    known = items.get_memory(db, memories.find(db, uid) or same)
    if known is None:
        statement = Statement(text, "warning", IMPORTANCE, tags=("cure",), suggested=not cure.way)
        return memories.add(db, uid, statement, position, "work", sources)
    says_why = known.message_id is not None
    is_better = bool(sources) > says_why or (known.uid == uid and bool(sources) == says_why)
    if is_better and text != known.text and not known.is_curated:
        memories.update(db, known.id, text=text, message=sources[0] if sources else None)
        memories.add_sources(db, known.id, sources)
    return known.id


def settle(db: Connection, ids: Iterable[int], time: float) -> None:
    """Bring cures into line with what happened when they were tried."""
    for memory in items.load_memories(db, list(set(ids))):
        verdicts = cures.verdicts(db, memory.id)
        if memory.is_curated or memory.status not in ("active", "archived"):
            continue
        if not any(verdicts):  # what followed showed that it was no cure
            items.delete(db, [memory.id])
            continue
        sessions = cures.count_sessions(db, memory.id)
        memories.update(
            db,
            memory.id,
            status="active" if verdicts[-1] else "archived",
            times_said=sessions,
            suggested=memory.suggested and sessions < RECURRING,
            last_said=max(time, memory.last_said),
            last_used=max(time, memory.last_used),
        )
