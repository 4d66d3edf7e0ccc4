"""Which parcels are replaced by others that hold only what still counts.

After an erasure, that is any machine's which holds something forgotten or outdated: an earlier
state of a row may have the erased words in a form that no tombstone finds. Otherwise it is our own
small ones, once there are many.
"""

import json
from collections.abc import Iterator, Mapping

from ..store import meta, sharing
from ..store.sharing import Parcel
from .cleaning import cleaned
from .folder import Folder, machine_of
from .format import Entry
from .receiving import Receiver
from .revisions import is_outdated
from .sending import MACHINE, Sender, in_parcels, is_small

MANY = 32


def repack(
    sender: Sender,
    receiver: Receiver,
    folder: Folder,
    listing: Mapping[str, int | None],
    erasures: int,
) -> list[Parcel]:
    """Writes the remainder as our own. Returns the parcels to delete once that has been read."""
    with sender.database.read() as db:
        machine, known = meta.get(db, MACHINE), sharing.parcels(db).values()
    present = [one for one in known if one.path in listing]
    own = [one for one in present if machine_of(one.path) == machine and listing[one.path]]
    small = list(filter(is_small, own))
    merged = set(small if len(small) > MANY else ())
    unchecked = {one for one in present if one.checked < erasures}
    replaced: list[Parcel] = []

    def remainder() -> Iterator[Entry]:
        seen = set()
        for parcel in sorted(merged | unchecked, key=lambda one: one.path):
            if (found := receiver.read(folder, parcel.path, listing[parcel.path])) is None:
                continue  # it is reported, and looked at again next time
            _, entries = found
            if (left := _what_counts(sender, entries)) == entries and parcel not in merged:
                with sender.database.write(bookkeeping=True) as db:
                    sharing.update_parcel(db, parcel.id, checked=erasures)
                continue
            replaced.append(parcel)
            for entry in left:
                if (state := json.dumps([entry.key, entry.life, entry.revisions])) not in seen:
                    seen.add(state)
                    yield entry

    if unchecked:
        folder.drop_unfinished()
    for entries in in_parcels(remainder()):
        sender.send_on(folder, entries)
    return replaced


def _what_counts(sender: Sender, entries: list[Entry]) -> list[Entry]:
    with sender.database.read() as db:
        current = (one for one in entries if not is_outdated(one, sharing.version(db, one.key)))
        left = (cleaned(db, sender.admission.tombstones, entry) for entry in current)
        return list(filter(None, left))
