"""What a conversation may not bring back, beside the texts and ids that tombstones name."""

from collections.abc import Iterable, Iterator

from ...tasks.admit import sanitize
from ...tasks.records import Action, Event, Message
from ..store import erasing, meta, scopes, sessions
from ..store.database import Connection
from ..store.tombstones import Tombstones


def without_erased(
    tombstones: Tombstones, db: Connection, session: sessions.Stored, events: Iterable[Event]
) -> Iterator[Event]:
    """Release 1.0 read no actions, recaps or titles, so an erasure of then does not name them.

    They go with the message before them, and a title with any.
    """
    if not tombstones.count:
        yield from events
        return
    listed, key = list(events), f"erased turn of {session.uid}"
    said = [one for one in listed if isinstance(one, Message)]
    if said:
        _clear_branch(tombstones, db, session.id, said[0].time)
    was_erased = is_erased = bool(meta.get(db, key))
    any_erased = is_erased or any(tombstones.covers_turn(sanitize(one.id)) for one in said)
    for event in listed:
        kind = event.kind if isinstance(event, Message) else None
        if isinstance(event, Message) and kind not in ("recap", "title", "commit"):
            is_erased = tombstones.covers_turn(sanitize(event.id))
        elif (is_erased and isinstance(event, Message | Action)) or (
            any_erased and kind == "title"
        ):
            continue
        yield event
    if is_erased != was_erased:
        meta.put(db, key, is_erased)


def _clear_branch(tombstones: Tombstones, db: Connection, id: int, time: float) -> None:
    if (session := sessions.get(db, id)) and session.branch:
        names = scopes.names_around(db, session.scope, id)
        if any(tombstones.find(session.branch, names, time)):
            erasing.clear(db, erasing.Cell("sessions.branch", id, session.scope, id, time, ""))
