"""Telling that a file has changed, without reading it."""

import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

SETTLE_SECONDS = 3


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


def state_of(path: str) -> tuple[str, float] | None:
    """A transcript's signature as it is stored, and when it last changed."""
    if (signature := signature_of(path)) is None:
        return None
    text, modified = str(signature), signature.modified_ns / 1e9
    # A database changes in its log. Reading it can leave an empty one, or touch one.
    if path.endswith(".db") and (log := signature_of(f"{path}-wal")) and log.size:
        modified = max(modified, log.modified_ns / 1e9)
        # A commit shows only some time after it is written, so it is looked at once more.
        settled = time.time() - modified > SETTLE_SECONDS
        text += f" {log.size} {log.modified_ns} {settled}"
    return text, modified
