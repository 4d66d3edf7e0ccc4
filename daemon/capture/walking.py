"""Listing the files below some folders, through links, with no folder twice."""

import os
from collections import deque
from dataclasses import dataclass, field


@dataclass
class Walk:
    files: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)  # from a real folder to the link to it
    refused: dict[str, str] = field(default_factory=dict)  # folders, with the system's reason

    def as_walked(self, path: str) -> str:
        """A real path by way of its link, since a reader may need the names along that way."""
        holders = [real for real in self.links if path.startswith(f"{real}/")]
        real = max(holders, key=len, default=None)
        return self.links[real] + path.removeprefix(real) if real else path


def walk(roots: list[str]) -> Walk:
    """Links come last, so that a folder with a way of its own is listed by that."""
    found, seen = Walk(), set()
    waiting = deque((root, root, False) for root in roots)
    while waiting:
        folder, real, is_link = waiting.popleft()
        if real in seen:
            continue
        seen.add(real)
        if is_link:
            found.links[real] = folder
        for entry in _entries(folder, found):
            if entry.is_dir(follow_symlinks=False):
                waiting.appendleft((entry.path, os.path.join(real, entry.name), False))
            elif not (entry.is_symlink() and os.path.isdir(entry.path)):
                found.files.add(entry.path)
            elif not _is_above(target := os.path.realpath(entry.path), [real, *roots]):
                waiting.append((entry.path, target, True))
    return found


def _entries(folder: str, found: Walk) -> list[os.DirEntry[str]]:
    try:
        os.stat(os.path.join(folder, "."))  # it also has to be entered
        return sorted(os.scandir(folder), key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        found.refused[folder] = error.strerror or "it cannot be listed"
        return []


def _is_above(folder: str, others: list[str]) -> bool:
    return any(other.startswith(folder.rstrip("/") + "/") for other in others)
