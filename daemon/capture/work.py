"""How tool calls get into the record of the work."""

import ntpath
import os
import re
from dataclasses import replace
from functools import lru_cache

from ...tasks.admit import sanitize
from ...tasks.records import Action, Message, Outcome
from ...tasks.work import commits, failures, shell
from ..store import actions, messages, sessions
from ..store.database import Connection
from ..store.items import Position
from .admission import Admission
from .repositories import find_repository

_NESTED_WORKTREE = re.compile(r"^\.(?:claude/)?worktrees/[^/]+/")
# An assistant's plans and notes, outside the repository. Writing them changes nothing of the work.
_ASSISTANTS_OWN = re.compile(
    r"(?:/|[A-Za-z]:).*[/\\]\.(?:claude|codex|copilot|cursor|gemini)[/\\]"
    r"(?:plans|projects|memories|session-state|tmp)[/\\]"
)


def add_action(
    admission: Admission, db: Connection, session: sessions.Stored, action: Action
) -> None:
    uid, position = sanitize(action.id), Position(session.scope, session.id, 0, action.time)
    if admission.tombstones.covers_message(uid):
        return
    is_command = action.kind == "command"
    if is_command:
        kept = shell.without_documents(action.target)
    else:  # before redaction, which may take a folder above the repository for a secret
        kept = within_repository(sanitize(action.target), session.cwd)
        if _ASSISTANTS_OWN.match(kept):
            return
    if target := admission.of(db, kept, position):
        # Cutting comes after redaction, which needs a secret whole.
        target = shell.abridged(target) if is_command else target
        draft = admission.of(db, commits.draft(action.target), position) if is_command else None
        actions.add(db, session.id, replace(action, id=uid, target=target), draft or "")


def add_outcome(
    admission: Admission, db: Connection, session: sessions.Stored, outcome: Outcome
) -> None:
    action = actions.with_uid(db, sanitize(outcome.id))
    if action is None or action.failed is not None:
        return
    position = Position(session.scope, session.id, 0, action.time)
    output = admission.of(db, outcome.output, position) if outcome.failed else None
    actions.set_outcome(db, action.uid, outcome.failed, failures.excerpt(output or ""))
    made = commits.made(action.excerpt, outcome.output, outcome.failed) if action.excerpt else []
    for number, one in enumerate(made):
        uid, text = f"{action.uid}#commit{number or ''}", admission.of(db, one.text, position)
        if text and not (admission.tombstones.covers_message(uid) or messages.with_uid(db, uid)):
            said = Message(uid, "assistant", text, action.time, "commit", "assistant")
            messages.add(db, session, said)


def within_repository(path: str, cwd: str | None) -> str:
    """A file's path from the top of the folder's repository, unless it lies outside."""
    if cwd and ntpath.splitdrive(path)[0].endswith(":"):  # from a transcript made on Windows
        inside = ntpath.normcase(path).startswith(ntpath.normcase(top := cwd.rstrip("/\\") + "/"))
        return path[len(top) :].replace("\\", "/") if inside else path
    if not (cwd and os.path.isabs(path)):
        return path
    root = _root(cwd).rstrip("/") + "/"
    real = path if path.startswith(root) else sanitize(os.path.realpath(path))
    return _NESTED_WORKTREE.sub("", real.removeprefix(root)) if real.startswith(root) else path


@lru_cache(maxsize=256)
def _root(cwd: str) -> str:
    repository = find_repository(cwd) if os.path.isabs(cwd) else None
    return repository.root if repository else cwd
