"""Writing parcels: of our own changes, and in place of those that have to go."""

import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..capture.admission import Admission
from ..store import meta, sharing
from ..store.database import Connection, Database
from ..transfer.format import MemoryRecord
from .cleaning import cleaned
from .folder import Folder, new_path
from .format import Entry, Header, key_for
from .kept_out import KeptOut
from .memories import put_memory
from .rows import LocalRows

MOST_ENTRIES, MOST_CHARACTERS = 500, 2**21  # in a parcel, which is merged in one transaction
SMALL_BYTES = 2**15
MACHINE, NUMBER = "machine", "last parcel"  # in meta


@dataclass(frozen=True)
class Sender:
    database: Database
    admission: Admission

    def rows(self, db: Connection) -> LocalRows:
        kept_out = KeptOut(db, self.admission.settings)
        return LocalRows(db, kept_out, self.admission.tombstones)

    def note_changes(self) -> None:
        self._touch_new_tombstones()
        while self._has(sharing.touched):
            with self.database.changing, self.database.write(bookkeeping=True) as db:
                rows = self.rows(db)
                for key in sharing.touched(db, MOST_ENTRIES):
                    rows.entry(key)

    def send_changes(self, folder: Folder) -> None:
        self.note_changes()
        while self._has(sharing.unsent):
            with self.database.changing, self.database.write(durable=True, bookkeeping=True) as db:
                rows = self.rows(db)
                found = (self._clean_entry(rows, key) for key in sharing.unsent(db, MOST_ENTRIES))
                if not (entries := next(in_parcels(filter(None, found)), None)):
                    continue
                id, path, header = self._announce(db)
                sharing.set_parcel(db, (entry.key for entry in entries), id)
                sharing.update_parcel(db, id, taken=True, checked=meta.get(db, meta.ERASURES, 0))
            self._write(folder, id, path, header, entries)

    def send_on(self, folder: Folder, entries: list[Entry]) -> str:
        """As they are, and then to be read like anyone's."""
        with self.database.write(durable=True, bookkeeping=True) as db:
            id, path, header = self._announce(db)
        self._write(folder, id, path, header, entries)
        return path

    def _clean_entry(self, rows: LocalRows, key: str) -> Entry | None:
        """As the others would leave it, or they would erase it as often as we sent it. A memory
        may quote forgotten words that were said again, and then loses the quote here too."""
        db, tombstones = rows.db, self.admission.tombstones
        entry = rows.entry(key)
        left = entry and cleaned(db, tombstones, entry)
        if left and left != entry and isinstance(left.record, MemoryRecord):
            put_memory(self.admission, db, left.record, {"sources", "situation"})
            entry = rows.entry(key)
            return entry and cleaned(db, tombstones, entry)
        return left

    def _announce(self, db: Connection) -> tuple[int, str, Header]:
        """Before it is written, so that a parcel of ours is never taken for a copy's."""
        meta.put(db, NUMBER, number := meta.get(db, NUMBER, 0) + 1)
        path, count = new_path(meta.get(db, MACHINE), number), self.admission.tombstones.count
        header = Header(host=socket.gethostname() or "?", time=time.time(), tombstones=count)
        return sharing.add_parcel(db, path, None, header.host, header.time), path, header

    def _write(
        self, folder: Folder, id: int, path: str, header: Header, entries: list[Entry]
    ) -> None:
        size = folder.write(path, header, entries)
        with self.database.write(bookkeeping=True) as db:
            sharing.update_parcel(db, id, size=size, entries=len(entries))

    def _has(self, keys: Callable[[Connection, int], list[str]]) -> bool:
        with self.database.read() as db:
            return bool(keys(db, 1))

    def _touch_new_tombstones(self) -> None:
        tombstones = self.admission.tombstones
        with self.database.read() as db:
            done = meta.get(db, sharing.TOMBSTONES_TOUCHED, 0)
        if done != tombstones.count:
            with self.database.changing, self.database.write(bookkeeping=True) as db:
                start = done if done < tombstones.count else 0
                sharing.touch(db, map(key_for, islice(tombstones.read(), start, None)))
                meta.put(db, sharing.TOMBSTONES_TOUCHED, tombstones.count)


def is_small(parcel: sharing.Parcel) -> bool:
    """By its entries too: full parcels of short ones would be merged again and again."""
    return (parcel.size or 0) < SMALL_BYTES and 2 * parcel.entries < MOST_ENTRIES


def take_new_identity(db: Connection) -> None:
    meta.put(db, MACHINE, secrets.token_hex(6))


def in_parcels(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    parcel: list[Entry] = []
    characters = 0
    for entry in entries:
        parcel.append(entry)
        characters += len(getattr(entry.record, "text", ""))
        if len(parcel) == MOST_ENTRIES or characters >= MOST_CHARACTERS:
            yield parcel
            parcel, characters = [], 0
    if parcel:
        yield parcel
