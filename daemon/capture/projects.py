"""Which project a working directory belongs to."""

import contextlib
import os
import re
import sqlite3

from ...tasks.admit import sanitize
from ..store import scopes
from ..store.database import Connection, Database
from .repositories import find_repository, normalize_remote

PROJECT = "project:"
UNASSIGNED = "project:unassigned"
LONGEST_PATH = 4096
_NESTED_WORKTREE = re.compile(r"(?<=.)/\.(?:claude/)?worktrees/.+")


def real_folder(cwd: str | None) -> str | None:
    """A working directory as it is stored, or None if it is no full path."""
    path = sanitize(cwd or "")[:LONGEST_PATH]
    if os.path.isabs(path):
        return sanitize(os.path.realpath(path))
    return path if path[1:3] in (":\\", ":/") else None  # from a transcript made on Windows


def project_of(database: Database, folder: str | None, remote: str | None = None) -> str:
    """The scope's name for a `real_folder`, which is noted for when the folder has gone."""
    if folder is None:
        return UNASSIGNED
    with database.read() as db:
        name, outgrown = _decide(db, folder, remote)
        settled = not outgrown and scopes.of_folder(db, folder) == name
    if not settled:
        # A query is still answered on a full disk; a capture fails at its own write.
        with contextlib.suppress(sqlite3.OperationalError), database.write() as db:
            for old in outgrown:
                scopes.move(db, old, name)
            scopes.assign_folder(db, folder, name)
    return name


def _decide(db: Connection, folder: str, remote: str | None) -> tuple[str, list[str]]:
    """The name, and the earlier names of the same project, from before it had this one."""
    noted = scopes.of_folder(db, folder)
    repository = find_repository(folder) if os.path.isabs(folder) else None
    if repository and (os.path.isdir(folder) or not noted):
        name, paths = PROJECT + repository.name, {repository.main}
        if noted and f"{noted}/".startswith(f"{PROJECT}{repository.root}/"):
            paths.add(noted.removeprefix(PROJECT))
    elif remote and (origin := normalize_remote(sanitize(remote))):
        name, paths = PROJECT + origin, {folder}
    else:
        holder = _NESTED_WORKTREE.sub("", folder)
        if not noted and holder != folder and not os.path.exists(holder):
            return _decide(db, holder, None)  # gone, with the repository that held it
        return noted or _of_vanished_parent(db, folder) or PROJECT + folder, []
    earlier = (PROJECT + path for path in sorted(paths))
    return name, [old for old in earlier if old != name and scopes.find(db, old)]


def _of_vanished_parent(db: Connection, folder: str) -> str | None:
    """A sub-folder of a removed repository or worktree belongs where that did."""
    while (folder := os.path.dirname(folder)) and not os.path.exists(folder):
        if (noted := scopes.of_folder(db, folder)) and noted != PROJECT + folder:
            return noted
    return None
