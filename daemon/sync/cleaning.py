"""An entry without what was forgotten. It only ever loses something, so machines that clean each
other's parcels come to an end."""

from ..store import scopes
from ..store.database import Connection
from ..store.sharing import is_forgotten
from ..store.tombstones import Forgotten, Tombstones
from ..transfer.format import ActionRecord, MemoryRecord, MessageRecord
from ..transfer.rows import message_named
from .format import Entry, Record


def cleaned(db: Connection, tombstones: Tombstones, entry: Entry) -> Entry | None:
    if not tombstones.count:
        return entry
    if is_forgotten(tombstones, entry.key):
        return None
    record, session = entry.record, entry.session
    if not isinstance(record, MessageRecord | ActionRecord | MemoryRecord):
        return entry
    scope = record.scope or ""
    id = scopes.find(db, scopes.latest_name(db, scope))
    names = [scope, f"session:{record.session}", *scopes.names_around(db, id or 0, None)]
    texts = _Texts(tombstones, names, record.time.timestamp())
    left = _what_is_left(texts, record)
    if left is None or _retells_what_was_erased(db, tombstones, names, record):
        return Entry(key=entry.key, life=0)  # so that what comes after it does not wait for it
    if session and texts.hold(session.branch):
        session = session.model_copy(update={"branch": None})
    return entry.model_copy(update={"record": left, "session": session})


def _retells_what_was_erased(
    db: Connection, forgotten: Forgotten, names: list[str], record: Record
) -> bool:
    """A summary has the date of its last message, which may be later than the forgetting."""
    if not (isinstance(record, MemoryRecord) and record.type == "summary"):
        return False
    said = [one.message for source in record.sources if (one := message_named(db, *source))]
    return record.origin != "manual" and any(
        texts.hold(record.text) and not texts.hold(*(one.text for one in said))
        for texts in (_Texts(forgotten, names, time) for time in {one.time for one in said})
    )


class _Texts:
    """Those of one place and time."""

    def __init__(self, forgotten: Forgotten, names: list[str], time: float) -> None:
        self.forgotten, self._where = forgotten, (names, time)

    def hold(self, *texts: str | None) -> bool:
        return any(any(self.forgotten.find(text, *self._where)) for text in texts if text)

    def strip(self, text: str) -> str:
        return self.forgotten.strip(text, *self._where)


def _what_is_left(
    texts: _Texts, record: MessageRecord | ActionRecord | MemoryRecord
) -> Record | None:
    if isinstance(record, MessageRecord):
        left = texts.strip(record.text)
        return record.model_copy(update={"text": left}) if left else None
    if isinstance(record, ActionRecord):
        excerpt = "" if texts.hold(record.excerpt) else record.excerpt
        return None if texts.hold(record.target) else record.model_copy(update={"excerpt": excerpt})
    return _of_memory(texts, record)


def _of_memory(texts: _Texts, record: MemoryRecord) -> MemoryRecord | None:
    is_erased = texts.forgotten.covers_message
    sources = [one for one in record.sources if not is_erased(one[1])]
    quotes = [one for one in record.quotes if not (is_erased(one[1]) or texts.hold(one[2]))]
    is_shaken = (sources, quotes) != (record.sources, record.quotes)
    is_unfounded = (record.sources and not sources) or (record.quotes and not quotes)
    if texts.hold(record.text, record.key, *record.tags) or (
        record.origin != "manual" and (is_unfounded or (is_shaken and record.type == "summary"))
    ):
        return None
    return record.model_copy(
        update={
            "sources": sources,
            "quotes": quotes,
            "situation": "" if is_shaken or texts.hold(record.situation) else record.situation,
            "former_text": None if texts.hold(record.former_text) else record.former_text,
        }
    )
