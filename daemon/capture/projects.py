"""Which project a working directory belongs to, and which folder a conversation is in."""

import contextlib
import os
import re
import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from ...tasks.admit import sanitize
from ..store import scopes, visits
from ..store.database import Connection, Database
from .ignore import Ignore
from .repositories import Repository, find_repository, normalize_remote

PROJECT = "project:"
UNASSIGNED = "project:unassigned"
LONGEST_PATH = 4096
UNDER_WAY_SECONDS = 600
_NESTED_WORKTREE = re.compile(r"(?<=.)/\.(?:claude/)?worktrees/.+")
# Where host apps keep the workspaces of one repository side by side.
_WORKSPACES = re.compile(
    r".*?/(?:conductor/workspaces|\.cursor/worktrees|\.claude-worktrees)/[^/]+(?=/)"
)


class _Decision(NamedTuple):
    name: str
    outgrown: tuple[str, ...] = ()  # earlier names of the same project
    checkout: tuple[str, str] | None = None  # the identity and own name of one to note


def real_folder(cwd: str | None) -> str | None:
    """A working directory as it is stored, or None if it is no full path."""
    path = sanitize(cwd or "")[:LONGEST_PATH]
    if os.path.isabs(path):
        return sanitize(os.path.realpath(path))
    return path if path[1:3] in (":\\", ":/") else None  # from a transcript made on Windows


def current_folder(
    database: Database, ignore: Ignore, cwd: str | None, session: str | None, *, typed: bool = True
) -> str | None:
    """Where a conversation is, given the folder that its hook names.

    Unless a prompt was `typed` there, that folder may be only where the assistant's shell went.
    """
    folder = real_folder(cwd)
    if not (folder and session) or ignore.hides(folder):
        return folder
    with database.read() as db:
        last = visits.last_of(db, session)
        if last and not typed:
            return last
        return folder_after(db, [last], folder)


def folder_moved_to(database: Database, folder: str) -> str:
    """For an MCP server, which keeps the folder that it started in and knows no session.

    Its caller is taken to be the conversation that spoke last, of those that have been there.
    """
    now = time.time()
    with database.read() as db:
        last = visits.last_from(db, folder, now - UNDER_WAY_SECONDS, now + UNDER_WAY_SECONDS)
    return last or folder


def folder_after(db: Connection, folders: Iterable[str | None], typed: str) -> str:
    """Where a prompt leaves a conversation: in the nearest of its folders that holds it."""
    holders = (one for one in folders if one and _holds(db, one, typed))
    return max(holders, key=len, default=typed)


def project_of(database: Database, folder: str | None, remote: str | None = None) -> str:
    """The scope's name for a `real_folder`, which is noted for when the folder has gone."""
    if folder is None:
        return UNASSIGNED
    with database.read() as db:
        name, outgrown, checkout = _decide(db, folder, remote)
        settled = not (outgrown or checkout) and scopes.of_folder(db, folder) == name
    if not settled:
        # A query is still answered on a full disk; a capture fails at its own write.
        with contextlib.suppress(sqlite3.OperationalError), database.write() as db:
            for old in outgrown:
                scopes.move(db, old, name)
            for path in filter(None, [folder, _workspaces_around(folder)]):
                scopes.assign_folder(db, path, name)
            if checkout:
                scopes.assign_checkout(db, *checkout, name)
    return name


def _holds(db: Connection, folder: str, typed: str) -> bool:
    """Whether `typed` is a sub-folder of `folder`, with no repository of its own."""
    if not typed.startswith((folder.rstrip("/") + "/", folder + "\\")):
        return typed == folder
    inner = _decide(db, typed, None).name
    is_plain = inner == PROJECT + typed and not (os.path.isabs(typed) and find_repository(typed))
    return is_plain or inner == _decide(db, folder, None).name


def _decide(db: Connection, folder: str, remote: str | None) -> _Decision:
    noted = scopes.of_folder(db, folder)
    repository = find_repository(folder) if os.path.isabs(folder) else None
    origin = normalize_remote(sanitize(remote)) if remote else None
    if repository and (os.path.isdir(folder) or not (noted or origin)):
        decision, paths = _of_repository(db, repository), {repository.main}
        if noted and f"{noted}/".startswith(f"{PROJECT}{repository.root}/"):
            paths.add(noted.removeprefix(PROJECT))
    elif origin:
        decision, paths = _Decision(scopes.latest_name(db, PROJECT + origin)), {folder}
    else:
        holder = _NESTED_WORKTREE.sub("", folder)
        if holder == folder:
            holder = _workspaces_around(folder) or folder
        elif os.path.exists(holder):
            holder = folder
        if not noted and holder != folder and not os.path.exists(folder):
            return _decide(db, holder, None)
        return _Decision(noted or _of_vanished_parent(db, folder) or PROJECT + folder)
    if workspaces := _workspaces_around(folder):
        paths |= {folder, workspaces}
    earlier = (PROJECT + path for path in sorted(paths))
    # A name that another checkout gave is that of whatever was in the folder before.
    outgrown = [
        old
        for old in earlier
        if old != decision.name and scopes.find(db, old) and not scopes.is_of_checkout(db, old)
    ]
    return decision._replace(outgrown=(*decision.outgrown, *outgrown))


def _of_repository(db: Connection, repository: Repository) -> _Decision:
    """A checkout takes its history along when its remote changes, or its folder is renamed."""
    own = PROJECT + repository.name
    name = scopes.merged_into(db, own) or own
    if repository.identity is None:
        return _Decision(name)
    if (known := scopes.of_checkout(db, repository.identity)) is None:
        return _Decision(name, (), (repository.identity, own))
    called, scope = known
    lost_its_remote = not repository.origin and not called.startswith(f"{PROJECT}/")
    if called == own or lost_its_remote:
        return _Decision(scope)
    if scopes.merged_into(db, called) == scope:
        return _Decision(scope)
    # Unless another clone has taken the history elsewhere already.
    return _Decision(name, (scope,) if called == scope != name else (), (repository.identity, own))


def _workspaces_around(folder: str) -> str | None:
    return found[0] if (found := _WORKSPACES.match(folder)) else None


def _of_vanished_parent(db: Connection, folder: str) -> str | None:
    """A sub-folder of a removed repository or worktree belongs where that did."""
    while (folder := os.path.dirname(folder)) and not os.path.exists(folder):
        if (noted := scopes.of_folder(db, folder)) and noted != PROJECT + folder:
            return noted
    return None
