"""Telling that a file has changed, without reading it."""

import os
import stat
from pathlib import Path
from typing import NamedTuple


class Signature(NamedTuple):
    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    def __str__(self) -> str:
        return f"{self.inode} {self.size} {self.modified_ns} {self.changed_ns}"


def signature_of(path: str | Path) -> Signature | None:
    """None unless it is a regular file: reading a pipe would never end."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    return Signature(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
