"""Which files a repository has, and which it has lost. Nothing in it is written."""

import os
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

SECONDS = 30
MOST_DELETIONS = 2000  # commits
CLOCK_SECONDS = 2  # a commit's time is in whole seconds


@dataclass(frozen=True)
class History:
    root: str
    by_name: dict[str, list[str]]  # the paths that are tracked or once were, by their last part
    deleted: dict[str, float]  # when, for those that are no longer tracked

    def paths_of(self, name: str) -> list[str]:
        """A name may leave out the folders above it, or begin with the repository's own."""
        name = name.removeprefix(f"{self.root}/")
        namesakes = self.by_name.get(os.path.basename(name), [])
        return [path for path in namesakes if f"/{path}".endswith(f"/{name}")]

    def has_lost(self, name: str, since: float) -> bool:
        """A file that had gone before the memory was made is one that it speaks of as gone."""
        paths = self.paths_of(name)
        if any(os.path.lexists(os.path.join(self.root, path)) for path in paths):
            return False
        return any(self.deleted.get(path, since) > since - CLOCK_SECONDS for path in paths)


def last_move(root: str) -> float | None:
    """When HEAD last moved."""
    try:
        return os.stat(os.path.join(root, ".git", "logs", "HEAD")).st_mtime
    except OSError:
        return None


def read_history(root: str, moved: float | None) -> History | None:
    """None for a repository that is empty or cannot be read, which proves nothing."""
    history = _read(root, moved) if moved else _read.__wrapped__(root, None)
    tracked = (path for paths in history.by_name.values() for path in paths)
    return history if any(os.path.lexists(os.path.join(root, path)) for path in tracked) else None


@lru_cache(maxsize=2)
def _read(root: str, _moved: float | None) -> History:
    tracked = set(_git(root, "ls-tree", "-r", "-z", "--name-only", "HEAD"))
    deleted: dict[str, float] = {}
    log = ["log", "-z", "--no-renames", "--diff-filter=D", "--name-only", "--format=/%ct"]
    when = 0.0
    for word in _git(root, *log, "--no-show-signature", f"-{MOST_DELETIONS}", "HEAD"):
        if word.startswith("/"):
            when = float(word[1:])
        elif word not in tracked:
            deleted.setdefault(word, when)
    by_name = defaultdict(list)
    for path in [*tracked, *deleted]:
        by_name[os.path.basename(path)].append(path)
    return History(root, by_name, deleted)


def _git(root: str, *arguments: str) -> list[str]:
    """It fetches nothing, even in a partial clone."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        printed = subprocess.run(
            ["git", "-C", root, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
            env=variables | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    return [word for piece in os.fsdecode(printed).split("\0") if (word := piece.strip("\n"))]
