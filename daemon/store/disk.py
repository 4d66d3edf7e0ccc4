"""Writes that outlast a power cut."""

import fcntl
import os
import sys
from pathlib import Path


def flush(path: Path) -> None:
    """Wait until a file, or the list of a folder's files, is on the disk itself."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        else:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def move(source: Path, target: Path) -> None:
    flush(source)
    source.replace(target)
    flush(target.parent)
