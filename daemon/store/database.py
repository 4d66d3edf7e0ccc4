"""Connections and transactions."""

import errno
import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ...client.errors import MemError
from .migrations import FORMAT, migrate

Connection = sqlite3.Connection

IDLE_READERS = 4
_NOT_WRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM)
# For `column IN {LIST}`, with the values given as one parameter by `as_list`.
LIST = "(SELECT value FROM json_each(?))"


def as_list(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


def column(cursor: sqlite3.Cursor) -> list[Any]:
    return [row[0] for row in cursor]


def single(cursor: sqlite3.Cursor) -> Any:
    row = cursor.fetchone()
    return None if row is None else row[0]


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_read_only(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code == sqlite3.SQLITE_READONLY or getattr(error, "errno", 0) in _NOT_WRITABLE


class Database:
    """One writer at a time, and readers that each see one snapshot."""

    def __init__(
        self, path: Path, before_migrating: Callable[["Database"], None] = lambda _: None
    ) -> None:
        self.path = path
        # Held from reading the rows that a change rests on to committing it. So nothing that
        # is forgotten can be written back by a job that read it just before.
        self.changing = threading.RLock()
        self.generation = 0  # goes up with every write that can change a search
        self.on_commit: Callable[[], None] = lambda: None
        self.on_damage: Callable[[], None] = lambda: None
        self._readers: list[Connection] = []
        self._write_lock = threading.Lock()
        self._writer = self._connect()
        self._migrate(before_migrating)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            db = self._readers.pop()
        except IndexError:
            db = self._connect()
        try:
            with self._reporting_damage():
                db.execute("BEGIN")
                yield db
        finally:
            db.rollback()
            if len(self._readers) < IDLE_READERS:
                self._readers.append(db)
            else:
                db.close()

    @contextmanager
    def write(self, *, durable: bool = False, bookkeeping: bool = False) -> Iterator[Connection]:
        """A transaction. What we acknowledge to a person is `durable`: it outlasts a power cut."""
        with self._write_lock, self._reporting_damage():
            db = self._writer
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            db.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.commit()
            finally:
                db.rollback()
            self.generation += not bookkeeping
        if not bookkeeping:
            self.on_commit()

    def note_change(self) -> None:
        """For a write that was begun as bookkeeping, and turned out to be more."""
        with self._write_lock:
            self.generation += 1
        self.on_commit()

    def compact(self) -> None:
        """Rewrite the index, the file and the log, which leaves no trace of deleted rows."""
        with self.write(durable=True) as db:
            db.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")
        with self._write_lock, self._reporting_damage():
            self._writer.execute("VACUUM")
            while single(self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")):
                time.sleep(0.05)  # a reader still has the old pages

    def unused_share(self) -> float:
        with self.read() as db:
            free, pages = (
                single(db.execute(f"PRAGMA {what}_count")) for what in ("freelist", "page")
            )
        return float(free / pages)

    def copy_to(self, target: Path) -> None:
        with self.read() as db, closing(sqlite3.connect(target)) as copy:
            db.execute("SELECT count(*) FROM meta")  # takes the snapshot
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        with self._write_lock:
            for db in (*self._readers, self._writer):
                db.close()

    def _connect(self) -> Connection:
        db = sqlite3.connect(self.path, timeout=10, isolation_level=None, check_same_thread=False)
        db.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; "
            "PRAGMA fullfsync = ON; "  # on macOS, a plain fsync stops at the drive's cache
            "PRAGMA cache_size = -8000; PRAGMA journal_size_limit = 16000000;"
        )
        return db

    def _migrate(self, before: Callable[["Database"], None]) -> None:
        version = single(self._writer.execute("PRAGMA user_version"))
        if version > FORMAT:
            raise MemError(
                "newer_store",
                f"{self.path} was written by a newer claude-mem (format {version}; this release "
                f"reads up to {FORMAT}). It is untouched. Upgrade claude-mem.",
            )
        self._writer.execute("PRAGMA journal_mode = WAL")
        os.chmod(self.path, 0o600)
        if version < FORMAT:
            if version:
                before(self)
            migrate(self._writer, version)

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if is_damage(error):
                self.on_damage()
            raise


def is_sound(path: Path, *, thorough: bool = True) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            has_tables = single(db.execute("SELECT count(*) FROM sqlite_schema")) > 0
            return has_tables and (not thorough or single(db.execute("PRAGMA quick_check")) == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise
