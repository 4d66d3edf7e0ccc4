"""Reading the parcels that have not been merged yet."""

import time
from collections.abc import Mapping

from ..erasure.erase import Eraser
from ..store import meta, sharing
from ..store.tombstones import Tombstone
from .cleaning import cleaned
from .folder import Fault, Folder, Unreadable
from .format import Entry, Header
from .merging import Merge
from .revisions import is_outdated
from .sending import Sender

PATIENCE_SECONDS = 3600  # for the earlier part of a conversation


class Receiver:
    def __init__(self, sender: Sender, eraser: Eraser) -> None:
        self._sender, self._eraser, self._database = sender, eraser, eraser.database
        self._waiting_since: dict[str, float] = {}
        self._faults: dict[str, tuple[int | None, Fault]] = {}  # each at which size

    def faults(self) -> dict[str, Fault]:
        return {path: fault for path, (_, fault) in self._faults.copy().items()}

    def waiting(self) -> list[str]:
        return list(self._waiting_since)

    def try_again(self) -> None:
        self._faults, self._waiting_since = {}, {}

    def receive(self, folder: Folder, listing: Mapping[str, int | None]) -> None:
        with self._database.read() as db:
            taken = {path for path, one in sharing.parcels(db).items() if one.taken}
        unread = {path: size for path, size in listing.items() if path not in taken}
        self._faults = {path: one for path, one in self._faults.items() if path in listing}
        self._erase(folder, unread)
        changes = 1
        while unread and changes:
            changes = 0
            for path, size in list(unread.items()):
                if parcel := self.read(folder, path, size):
                    is_done, more = self._merge(path, size, *parcel)
                    changes += more
                if not parcel or is_done:
                    del unread[path]
        self._waiting_since = {path: self._since(path) for path in unread}

    def _erase(self, folder: Folder, unread: Mapping[str, int | None]) -> None:
        """First, and once for all that has come. A tombstone may know a project by a new name."""
        found: list[Tombstone] = []
        for path, size in unread.items():
            if parcel := self.read(folder, path, size):
                header, entries = parcel
                found += (entry.tombstone() for entry in entries if entry.kind == "forgotten")
                if renamed := [entry for entry in entries if entry.kind == "project"]:
                    self._merge(path, size, header, renamed, is_whole=False)
        with self._database.changing:
            self._eraser.tombstones.add(found)
            self._eraser.finish()

    def read(
        self, folder: Folder, path: str, size: int | None
    ) -> tuple[Header, list[Entry]] | None:
        """None if it cannot be read, which is reported until it can."""
        tried_at, fault = self._faults.get(path, (None, Fault.INCOMPLETE))
        if tried_at == size and fault not in (Fault.INCOMPLETE, Fault.DENIED):
            return None
        try:
            parcel = folder.read(path)
        except Unreadable as error:
            self._faults[path] = size, error.fault
            return None
        self._faults.pop(path, None)
        return parcel

    def _merge(
        self,
        path: str,
        size: int | None,
        header: Header,
        entries: list[Entry],
        is_whole: bool = True,
    ) -> tuple[bool, int]:
        """Whether it is done with, and how much it changed."""
        tombstones = self._eraser.tombstones
        patient = time.monotonic() - self._since(path) < PATIENCE_SECONDS
        with self._database.changing, self._database.write(bookkeeping=True) as db:
            id = sharing.add_parcel(db, path, size, header.host, header.time)
            left = list(filter(None, (cleaned(db, tombstones, entry) for entry in entries)))
            merge = Merge(self._sender.rows(db), self._sender.admission, id, patient)
            is_done = merge.take(left)
            # Its writer may not have known of an erasure that an older state is part of.
            is_suspect = left != entries or (
                header.tombstones < tombstones.count
                and any(is_outdated(entry, sharing.version(db, entry.key)) for entry in entries)
            )
            if is_whole:
                checked = -1 if is_suspect else meta.get(db, meta.ERASURES, 0)
                sharing.update_parcel(db, id, taken=is_done, checked=checked)
        if merge.changes:
            self._database.note_change()
        return is_done, merge.changes

    def _since(self, path: str) -> float:
        return self._waiting_since.get(path, time.monotonic())
