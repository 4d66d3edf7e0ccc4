"""Which of two states of a row wins.

A row's fields are in groups, so that a pin on one machine and an edit on another both hold. Each
group has a revision: a time, and a checksum to settle ties. The greater revision wins. A change is
dated later than the state that it replaces whatever the clock says, so clocks decide only between
changes that were made unaware of each other.
"""

import json
import zlib
from collections.abc import Mapping

from ..store.sharing import Revision, Version
from ..transfer.format import ActionRecord, MemoryRecord
from .format import Entry, Record

NEVER: Revision = (-1, 0)
BY_A_PERSON = 10**15  # milliseconds: later than any clock
_WORDING = ("text", "type", "tags", "importance", "origin")  # where a person outranks a job
_ALONE = (
    *_WORDING,
    *("activities", "key", "scope", "situation", "confidence", "suggested", "dismissals"),
    *("pinned", "expires", "last_said", "changed"),
)
GROUPS: dict[str, dict[str, tuple[str, ...]]] = {
    "project": {"all": ("into", "merged")},
    "message": {"all": ("scope", "turn", "role", "kind", "author", "time", "refined", "text")},
    "action": {"all": ("session", "scope", "target", "failed", "excerpt")},
    "memory": {name: (name,) for name in _ALONE}
    | {
        "text": ("text", "edited", "wording"),
        "status": ("status", "superseded_by", "once_superseded_by"),
        "sources": ("sources", "quotes", "session", "time", "times_said"),
        "use": ("last_used", "access_count"),
    },
}


def checksums(record: Record) -> dict[str, int]:
    values = record.model_dump(mode="json")
    return {
        group: zlib.crc32(json.dumps([values[name] for name in names]).encode())
        for group, names in GROUPS[record.record].items()
    }


def revised(known: Version, record: Record, now: float) -> Version:
    """The version of our row, which is `known` unless the row has changed."""
    found, is_new = checksums(record), not known.life % 2
    if found == known.checksums:
        return known
    revisions = dict(known.revisions)
    for group, checksum in found.items():
        if checksum != known.checksums.get(group):
            time = round(1000 * (_first_time(record, group) if is_new else now))
            is_vouched_for = isinstance(record, MemoryRecord) and record.origin == "manual"
            time += BY_A_PERSON * (is_vouched_for and group in _WORDING)
            revisions[group] = max(time, revisions.get(group, NEVER)[0] + 1), checksum
    return known._replace(
        life=known.life + is_new, revisions=revisions, checksums=found, parcel=None
    )


def ahead(revisions: Mapping[str, Revision], others: Mapping[str, Revision]) -> set[str]:
    return {group for group, revision in revisions.items() if revision > others.get(group, NEVER)}


def is_outdated(entry: Entry, known: Version | None) -> bool:
    """We know all that it says, and more."""
    if known is None or entry.life != known.life:
        return known is not None and entry.life < known.life
    return entry.revisions != known.revisions and not ahead(entry.revisions, known.revisions)


def _first_time(record: Record, group: str) -> float:
    """Not the present: a second copy of a history must not undo what was done to the first."""
    if not isinstance(record, MemoryRecord):
        return isinstance(record, ActionRecord) and record.failed is not None
    fields = MemoryRecord.model_fields
    if all(getattr(record, name) == fields[name].default for name in GROUPS["memory"][group]):
        return 0
    times = [record.time, record.last_said, record.changed, group == "use" and record.last_used]
    return max(time.timestamp() for time in times if time)
