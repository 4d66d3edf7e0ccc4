"""Mark the memories that name a file which their repository has since deleted or renamed."""

import os
import time
from collections.abc import Hashable
from dataclasses import dataclass, field

from ...tasks.work.files import named_files
from ..capture.history import History, last_move, read_history
from ..capture.projects import PROJECT
from ..capture.repositories import find_repository
from ..capture.settings import Settings
from ..memories.missing import mark_missing
from ..store import missing
from ..store.database import Database

EVERY_SECONDS = 3600


@dataclass(frozen=True)
class _Check:
    """What the last look at a project rested on."""

    root: str | None = None
    paths: tuple[str, ...] = ()  # the files that its memories name
    state: Hashable = None


@dataclass(frozen=True)
class CheckFiles:
    database: Database
    settings: Settings
    _checks: dict[int, _Check] = field(default_factory=dict)

    def due(self, limit: int) -> list[int]:
        """The projects with a new memory or commit, or in which a named file came or went."""
        with self.database.read() as db:
            counts = missing.memories_per_project(db)
        checks = {scope: self._checks.get(scope, _Check()) for scope in counts}
        return [
            scope
            for scope, check in checks.items()
            if check.state != _state(counts[scope], check.root, check.paths)
        ][:limit]

    def run(self, scope: int) -> None:
        with self.database.read() as db:
            count = missing.memories_per_project(db).get(scope, 0)
            said, folders = missing.memories_of(db, scope), missing.folders_of(db, scope)
        root = self._root(folders)
        moved = last_move(root) if root else None
        names = {id: named_files(text) for id, text, _, _ in said}
        history = read_history(root, moved) if root and any(names.values()) else None
        named = {name for found in names.values() for name in found}
        paths = tuple(path for name in named for path in history.paths_of(name)) if history else ()
        state = _state(count, root, paths)
        gone = {id: _first_gone(history, names[id], when) for id, _, when, _ in said}
        if changed := {id: gone[id] for id, _, _, marked in said if gone[id] != marked}:
            with self.database.changing, self.database.write() as db:
                mark_missing(db, changed)
        self._checks[scope] = _Check(root, paths, state)

    def _root(self, folders: list[tuple[str, str]]) -> str | None:
        """The main worktree, if it is still there."""
        for project, folder in folders:
            is_open = os.path.isdir(folder) and not self.settings.ignore().hides(folder)
            repository = find_repository(folder) if is_open else None
            if repository and PROJECT + repository.name == project:
                is_bare = not os.path.isdir(os.path.join(repository.main, ".git"))
                return repository.root if is_bare else repository.main
        return None


def _state(memories: int, root: str | None, paths: tuple[str, ...]) -> Hashable:
    there = [os.path.lexists(os.path.join(root or "", path)) for path in paths]
    return memories, root and last_move(root), tuple(there), time.time() // EVERY_SECONDS


def _first_gone(history: History | None, names: list[str], since: float) -> str | None:
    return next((name for name in names if history and history.has_lost(name, since)), None)
