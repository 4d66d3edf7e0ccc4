"""One round with the linked folder: read what has come, write what has changed, and tidy up."""

import contextlib
import json
import logging
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from ...client.errors import MemError
from ..capture.admission import Admission
from ..erasure.erase import Eraser
from ..store import meta, sharing
from ..store.sharing import Parcel
from . import link as links
from .folder import Closed, Folder, machine_of, number_of
from .link import Link
from .receiving import Receiver
from .repacking import repack
from .sending import MACHINE, NUMBER, Sender, take_new_identity

HEARTBEAT_SECONDS = 3600
# A sync tool may bring the deletion of a parcel before the one that replaces it.
GRACE_SECONDS = 600
WAS_COPIED = "was copied"  # in meta: when that was noticed

log = logging.getLogger(__name__)


class Exchange:
    def __init__(self, file: Path, admission: Admission, eraser: Eraser) -> None:
        self._file = file
        self.link: Link | None = None
        self.problem: str | None = None
        self.database, self.settings = eraser.database, admission.settings
        self.sender = Sender(self.database, admission)
        self.receiver = Receiver(self.sender, eraser)
        self._running = threading.Lock()
        self._folder: Folder | None = None
        self._missing_since: dict[str, float] = {}
        try:
            self.link = links.load(file)
        except (OSError, ValueError):
            self.problem = f"Nothing is synced: {file} cannot be read. Run `claude-mem link` again."
        if not (self.link or self.problem):
            self.set_link(None)  # its file may have been deleted

    def set_link(self, link: Link | None) -> None:
        if self._folder:
            self._folder.close()  # a round under way must not go on to send the whole history
        with self._running:
            if link:
                links.save(self._file, link)
            else:
                self._file.unlink(missing_ok=True)
                with self.database.write(bookkeeping=True) as db:
                    sharing.stop(db)
            self.link, self.problem = link, None
            self.receiver.try_again()
            if link:
                self._follow_terms(link)

    def run(self, at_once: bool = False) -> None:
        """`at_once`, a parcel of ours that has gone is not waited for."""
        with self._running, contextlib.suppress(Closed):
            if (link := self.link) is None:
                return
            self._folder = folder = Folder(link)
            self._follow_terms(link)
            self.sender.note_changes()  # near to when they were made, though the folder be away
            if not folder.is_there():
                raise MemError(
                    "not_found",
                    f"the linked folder {folder.root} is not there. Nothing is lost, and sync goes "
                    "on when it is back. If it has moved, run `claude-mem link` with its new path",
                )
            listing = folder.listing()
            self._check_identity(listing)
            self.receiver.receive(folder, listing)
            self._make_up_for_losses(folder, listing, at_once)
            with self.database.read() as db:
                erasures = meta.get(db, meta.ERASURES, 0)
            self.sender.send_changes(folder)  # after which all that those changed is outdated
            if replaced := repack(self.sender, self.receiver, folder, listing, erasures):
                self._delete(folder, replaced)
            self._give_a_sign_of_life(folder)

    def has_news(self) -> bool:
        with self.database.read() as db:
            return bool(self.link and (sharing.touched(db, 1) or sharing.unsent(db, 1)))

    def _follow_terms(self, link: Link) -> None:
        """When they change, what was kept out may be let through."""
        config = self.settings.config
        terms = json.dumps([link.salt.hex(), config.local_projects, config.forbidden_keywords])
        with self.database.read() as db:
            if meta.get(db, meta.LINK) == terms:
                return
        with self.database.write(bookkeeping=True) as db:
            sharing.start_over(db, terms)
            if meta.get(db, MACHINE) is None:
                take_new_identity(db)

    def _check_identity(self, listing: Mapping[str, int | None]) -> None:
        """Someone else writes under our name: a machine with a copy of our data folder."""
        with self.database.read() as db:
            machine, last = meta.get(db, MACHINE), meta.get(db, NUMBER, 0)
            strangers = listing.keys() - sharing.parcels(db).keys()
        if any(machine_of(one) == machine and (number_of(one) or -1) >= last for one in strangers):
            log.warning("another machine writes under this one's identity; taking a new one")
            with self.database.write(durable=True, bookkeeping=True) as db:
                take_new_identity(db)
                meta.put(db, WAS_COPIED, time.time())

    def _make_up_for_losses(
        self, folder: Folder, listing: Mapping[str, int | None], at_once: bool
    ) -> None:
        """That a parcel has gone erases nothing: what only it held is sent again."""
        with self.database.read() as db:
            machine, known = meta.get(db, MACHINE), sharing.parcels(db).values()
            needed = {
                one for one in known if one.path not in listing and sharing.is_needed(db, one.id)
            }
        now, own = time.monotonic(), {one for one in known if machine_of(one.path) == machine}
        missing = {one for one in known if one.path not in listing}
        damaged = {one for one in own - missing if listing[one.path] not in (one.size, None)}
        self._missing_since = {
            one.path: self._missing_since.get(one.path, now) for one in missing | damaged
        }
        was_emptied = own <= missing and bool(own)
        lost = [
            one
            for one in missing | damaged
            if was_emptied
            or one.size is None  # we were stopped as we wrote it
            or one not in needed | own
            or (at_once and one in own)
            or now - self._missing_since[one.path] > GRACE_SECONDS
        ]
        for parcel in lost:
            if parcel in damaged:  # a missing one may be on its way back
                folder.delete(parcel.path)
            self._drop(parcel)

    def _delete(self, folder: Folder, replaced: list[Parcel]) -> None:
        self.receiver.receive(folder, folder.listing())
        for parcel in replaced:
            folder.delete(parcel.path)
            self._drop(parcel)
        self.sender.send_changes(folder)

    def _drop(self, parcel: Parcel) -> None:
        with self.database.write(bookkeeping=True) as db:
            sharing.drop_parcel(db, parcel.id)

    def _give_a_sign_of_life(self, folder: Folder) -> None:
        with self.database.read() as db:
            machine, known = meta.get(db, MACHINE), sharing.parcels(db).values()
        times = [one.time for one in known if machine_of(one.path) == machine]
        if not any(abs(time.time() - one) < HEARTBEAT_SECONDS for one in times):
            self.sender.send_on(folder, [])
