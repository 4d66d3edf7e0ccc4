"""The linked folder. Each machine has a sub-folder of parcels: files that are written once, under a
name that no other will have, and later only deleted."""

import contextlib
import gzip
import json
import os
import re
import secrets
import zlib
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from . import encryption
from .format import VERSION, Entry, Header
from .link import Link

LARGEST_PARCEL = 64 * 2**20  # also unpacked
UNFINISHED = ".unfinished"

_MACHINE = re.compile(r"claude-mem-([0-9a-f]{12})")
_OWN_NAME = re.compile(r"([0-9]{8})-[0-9a-f]{8}\.parcel")
# A sync tool adds its own words to the name of a conflicted copy, and hides a placeholder.
_PARCEL = re.compile(r"[0-9]{8}-[0-9a-f]{8}.*\.parcel.*(?<!\.tmp)(?<!\.part)(?<!\.partial)")
_PLACEHOLDER = re.compile(rf"\.({_OWN_NAME.pattern})\.icloud")


class Fault(Enum):
    INCOMPLETE = (
        "not whole or not downloaded yet",
        "That passes when your sync tool is done. If it does not, delete what is named here",
    )
    DENIED = (
        "closed to this user",
        "Mend the permissions: every machine has to read and delete the files of the others",
    )
    NEWER = "written by a newer release", "Upgrade claude-mem on this machine"
    ENCRYPTED = "encrypted", "Run `claude-mem link` again, with --passphrase"
    WRONG_PASSPHRASE = (
        "encrypted with another passphrase",
        "Run `claude-mem link --passphrase` with the same one on every machine",
    )
    NOT_ENCRYPTED = (
        "not encrypted",
        "Link every machine with the passphrase, and delete what was written without it",
    )


class Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Closed(Exception):
    """The link has been ended or replaced."""


def machine_of(path: str) -> str:
    found = _MACHINE.match(path)
    return found[1] if found else ""


def number_of(path: str) -> int | None:
    """None for a copy that a sync tool made."""
    machine, _, name = path.partition("/")
    found = _OWN_NAME.fullmatch(name)
    return int(found[1]) if found and _MACHINE.fullmatch(machine) else None


def new_path(machine: str, number: int) -> str:
    return f"claude-mem-{machine}/{number:08}-{secrets.token_hex(4)}.parcel"


class Folder:
    def __init__(self, link: Link) -> None:
        self._link, self.root = link, link.folder
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True

    def is_there(self) -> bool:
        return self.root.is_dir() and (os.path.ismount(self.root) or not self._link.is_mount)

    def listing(self) -> dict[str, int | None]:
        """Each parcel's size, by its path; None for a placeholder."""
        found: dict[str, int | None] = {}
        for machine in self._machines():
            with contextlib.suppress(FileNotFoundError):
                for file in os.scandir(machine):
                    if placeholder := _PLACEHOLDER.fullmatch(file.name):
                        found.setdefault(f"{machine.name}/{placeholder[1]}", None)
                    elif _PARCEL.fullmatch(file.name) and file.name.isprintable():
                        with contextlib.suppress(FileNotFoundError):
                            if file.is_file():
                                found[f"{machine.name}/{file.name}"] = file.stat().st_size
        return dict(sorted(found.items()))

    def read(self, path: str) -> tuple[Header, list[Entry]]:
        if self._is_closed:
            raise Closed
        try:
            with (self.root / path).open("rb") as file:
                packed = self._decrypted(file.read(LARGEST_PARCEL))
            unpacking = zlib.decompressobj(wbits=31)
            first, *lines = unpacking.decompress(packed, LARGEST_PARCEL).split(b"\n")
            if json.loads(first)["version"] > VERSION:
                raise Unreadable(Fault.NEWER)
            if not unpacking.eof:
                raise Unreadable(Fault.INCOMPLETE)
            header = Header.model_validate_json(first)
            return header, [Entry.model_validate_json(line) for line in lines if line]
        except encryption.WrongPassphrase:
            raise Unreadable(Fault.WRONG_PASSPHRASE) from None
        except PermissionError:
            raise Unreadable(Fault.DENIED) from None
        except (OSError, ValueError, KeyError, TypeError, RecursionError, zlib.error):
            raise Unreadable(Fault.INCOMPLETE) from None

    def write(self, path: str, header: Header, entries: Sequence[Entry]) -> int:
        """Whole, and by rename. Returns its size."""
        if self._is_closed:
            raise Closed
        lines = (one.model_dump_json(exclude_none=True) + "\n" for one in [header, *entries])
        data = gzip.compress("".join(lines).encode(), compresslevel=6, mtime=0)
        if self._link.secret:
            data = encryption.encrypt(data, self._link.secret, self._link.salt)
        target = self.root / path
        target.parent.mkdir(exist_ok=True)
        unfinished = target.with_name(f".{target.stem}{UNFINISHED}")
        try:
            with unfinished.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
        return len(data)

    def delete(self, path: str) -> None:
        (self.root / path).unlink(missing_ok=True)

    def drop_unfinished(self) -> None:
        """A machine that was killed as it wrote leaves one. If it still writes, it tries again."""
        for machine in self._machines():
            for file in machine.glob(f".*{UNFINISHED}"):
                file.unlink(missing_ok=True)

    def _machines(self) -> list[Path]:
        named = (one for one in self.root.iterdir() if _MACHINE.match(one.name))
        return [one for one in named if one.is_dir() and one.name.isprintable()]

    def _decrypted(self, data: bytes) -> bytes:
        secret = self._link.secret
        if data.startswith(encryption.MAGIC):
            if secret is None:
                raise Unreadable(Fault.ENCRYPTED)
            return encryption.decrypt(data, secret)
        if data.startswith(encryption.MARK) and len(data) > len(encryption.MAGIC):
            raise Unreadable(Fault.NEWER)
        if secret:
            raise Unreadable(Fault.NOT_ENCRYPTED if data[:2] == b"\x1f\x8b" else Fault.INCOMPLETE)
        return data
