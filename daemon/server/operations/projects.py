"""projects, merge, where and ignored."""

import os
from dataclasses import replace

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.admit import sanitize
from ...capture import patterns
from ...capture.ignore import Ignore, Rule, RuleFile
from ...capture.projects import PROJECT, UNASSIGNED, project_of
from ...store import files, scopes, sessions
from ..app import App
from .fields import folder_now, given_folder, scope_name

MATCHES_NOTHING = (
    "it matches no folder and no conversation that is known. A rule names a folder, "
    "a conversation's id or its transcript; it does not hide a project's files"
)

Conversation = tuple[str | None, str | None, str | None]  # its folder, id and transcript


def projects(app: App, cwd: str | None = None) -> Json:
    current = scope_name(app, None, cwd)
    with app.database.read() as db:
        held, folders = scopes.holdings(db), scopes.folders(db)
    return {
        "projects": [
            {
                "name": scope.removeprefix(PROJECT),
                "scope": scope,
                "sessions": conversations,
                "memories": memories,
                "folders": folders.get(scope, []),
                "current": scope == current,
            }
            for scope, conversations, memories in held
            if scope.startswith(PROJECT)
        ]
    }


def merge(app: App, source: str, into: str, cwd: str | None = None) -> Json:
    """Make one project part of another, for good. Each is a name, a scope or a folder."""
    with app.database.changing:
        folder = given_folder(cwd)
        old, new = (_project(app, name, folder) for name in (source, into))
        if old == new:
            raise MemError("bad_request", f"Both are {new}, so there is nothing to merge.")
        if UNASSIGNED in (old, new):
            raise MemError("bad_request", f"{UNASSIGNED} is no project, and cannot be merged.")
        with app.database.write(durable=True) as db:
            scopes.merge(db, old, new)
    return {"merged": old, "into": new}


def where(app: App, cwd: str, session: str | None = None) -> Json:
    """The folder that a conversation which was in `cwd` is in now."""
    return {"cwd": folder_now(app, cwd, session)}


def ignored(app: App, cwd: str | None = None) -> Json:
    """Every rule that is known, with what it keeps out."""
    ignore, here = app.settings.ignore(), given_folder(cwd)
    refused = app.watcher.refused_folders()
    with app.database.read() as db:
        known: list[Conversation] = [*sessions.places(db)]
        for path, left_out in files.ignored(db):
            known += [(folder, session, path) for session, folder in left_out]
        known += [(None, None, path) for path in [*files.problems(db), *refused]]
        known += [(one, None, None) for listed in scopes.folders(db).values() for one in listed]
    known.append((here, None, None))
    found = {file.path: file for one in known for file, _, _ in ignore.chain(one[0])}
    hidden: dict[Rule | None, list[Conversation]] = {}
    for one in known:
        hidden.setdefault(ignore.hider(*one), []).append(one)
    hider = ignore.hider(here)
    return {
        "here": {"cwd": here, "ignored": bool(hider), "rule": hider and str(hider)},
        "rules": [
            {
                "name": str(rule),
                "file": rule.file,
                "line": rule.line,
                "text": rule.text,
                "folders": sorted({one for one, _, _ in hidden.get(rule, []) if one}),
                "sessions": len({one for _, one, _ in hidden.get(rule, []) if one}),
                "problem": rule.fault,
                "advice": _advice(ignore, file, rule, hidden.get(rule, known)),
            }
            for file in found.values()
            for rule in file.rules or [Rule(file.path, 0, "", ())]
        ],
    }


def _advice(ignore: Ignore, file: RuleFile, rule: Rule, known: list[Conversation]) -> str:
    if rule.fault:
        return ""
    if not rule.line:
        return (
            "it is empty, which ignores its whole folder. Write * in it to say so, or delete it"
            if rule.patterns
            else "it has no rule, so it ignores nothing. In a project, * ignores all of it"
        )
    alone = replace(file, rules=[rule])
    on_disk = [(one, None, None) for one in patterns.on_disk(rule.text, file.bases, ignore.home)]
    verdicts = (
        alone.verdict(base, folder, session, path)
        for cwd, session, path in [*on_disk, *known]
        for bearing, base, folder in ignore.chain(cwd)
        if bearing is file
    )
    return "" if any(verdicts) else MATCHES_NOTHING


def _project(app: App, given: str, cwd: str | None) -> str:
    name = sanitize(given).strip().removeprefix(PROJECT)
    folder = os.path.realpath(os.path.join(cwd or "/", os.path.expanduser(name)))
    with app.database.read() as db:
        for scope in (PROJECT + name, PROJECT + name.lower()):
            if scopes.find(db, scope):
                return scope
        noted = scopes.of_folder(db, folder)
    if name and (noted or os.path.isdir(folder)):
        return project_of(app.database, folder)
    advice = "`claude-mem projects` lists them."
    raise MemError("not_found", f"There is no project or folder {name[:200]!r}. {advice}")
