"""Backups, and getting back to one when the database is damaged."""

import re
import shutil
import time
from pathlib import Path

from . import disk
from .database import Database, is_sound
from .recovery import Recovery

# Checking every page of a larger one would hold up the start. Backups check them all.
CHECKED_AT_START = 200 * 2**20
BEFORE_UPGRADE = "-before-upgrade"

_STAMP = re.compile(r"[0-9]+")


class Backups:
    def __init__(self, data: Path) -> None:
        self._path = data / "memory.db"
        self._folder = data / "backups"
        self._set_aside = data / "damaged"
        self._suspicion = data / "check-at-start"
        self.recovery = Recovery(data / "recovered.txt")

    def open_database(self) -> Database:
        """Open the store; a damaged one is set aside for the newest sound backup."""
        damaged = self._path.exists() and not is_sound(
            self._path,
            thorough=self._suspicion.exists() or self._path.stat().st_size < CHECKED_AT_START,
        )
        if damaged:
            self._put_aside()
        restored = None if self._path.exists() else self._restore()
        if restored or (damaged and any(self._set_aside.iterdir())):
            self.recovery.note(restored, self._set_aside)
        self._suspicion.unlink(missing_ok=True)
        return Database(self._path, self._before_migrating)

    def suspect_damage(self) -> None:
        self._suspicion.touch()

    def newest_first(self) -> list[Path]:
        return sorted(self._folder.glob("memory-*.db"), reverse=True)

    def make(self, database: Database, keep: int, label: str = "") -> None:
        self._folder.mkdir(exist_ok=True)
        try:
            if keep:
                unfinished = self._folder / "unfinished"
                unfinished.unlink(missing_ok=True)
                database.copy_to(unfinished)
                if not is_sound(unfinished):
                    return database.on_damage()
                disk.move(unfinished, self._folder / f"memory-{self._next_stamp()}{label}.db")
        finally:
            for file in set(self._folder.iterdir()) - set(self.newest_first()[:keep]):
                file.unlink()

    def drop_all(self) -> None:
        """Every earlier copy, the damaged ones too."""
        for folder in (self._folder, self._set_aside):
            if folder.exists():
                shutil.rmtree(folder)

    def _before_migrating(self, database: Database) -> None:
        """One more backup, which is rotated out and erased like the others."""
        self.make(database, len(self.newest_first()) + 1, BEFORE_UPGRADE)
        # An upgrade that fails again and again must not fill the disk.
        for earlier in [one for one in self.newest_first() if BEFORE_UPGRADE in one.name][1:]:
            earlier.unlink()

    def _next_stamp(self) -> int:
        """Later than any backup's, also after the clock was set back."""
        stamps = (_STAMP.search(file.name) for file in self.newest_first())
        return max([time.time_ns(), *(int(stamp[0]) + 1 for stamp in stamps if stamp)])

    def _put_aside(self) -> None:
        self._set_aside.mkdir(exist_ok=True)
        stamp = time.time_ns()
        for file in sorted(self._path.parent.glob("memory.db*"), reverse=True):  # the log first
            if file.stat().st_size:
                file.rename(self._set_aside / f"{stamp}-{file.name}")
            else:
                file.unlink()

    def _restore(self) -> Path | None:
        backup = next(filter(is_sound, self.newest_first()), None)
        if backup:
            for stale in self._path.parent.glob("memory.db-*"):
                stale.unlink()
            disk.move(shutil.copyfile(backup, self._folder / "unfinished"), self._path)
        return backup
