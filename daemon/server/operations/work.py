"""sessions, handoff, and showing a conversation."""

import os
from itertools import islice
from typing import Annotated

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.admit import sanitize
from ....tasks.text.tokens import shorten
from ....tasks.work import commits
from ....tasks.work.progress import title
from ...capture.projects import real_folder
from ...capture.work import within_repository
from ...recall.handoff import framed, handoff_text
from ...store import actions, items, messages, recalling, sessions, timeline
from ...store.database import Connection
from ..app import App
from .fields import Tokens, moment, reach_of
from .recall import why_empty
from .shapes import iso

HANDOFF_TOKENS, TITLE_TOKENS = 700, 30
SHORTEST_START = 6  # of a conversation's id, when it stands for the whole
MOST_SHOWN = 200  # of a conversation's messages, and of its commands
CANDIDATES = 20  # of the latest conversations, for a handoff


def list_sessions(
    app: App,
    cwd: str | None = None,
    scope: str | None = None,
    all: bool = False,
    since: str | None = None,
    until: str | None = None,
    file: str | None = None,
    branch: str | None = None,
    limit: Annotated[int, Field(ge=0, le=10**9)] = 50,
) -> Json:
    """`file` is one that the conversation changed, or a folder above it."""
    reach = reach_of(app, scope, cwd, all)
    only = timeline.Filter(
        reach.scopes,
        moment("since", since),
        moment("until", until, day_end=True),
        sanitize(branch) if branch else None,
        _file(sanitize(file), real_folder(cwd)) if file else None,
    )
    if only.since and only.until and only.since > only.until:
        raise MemError("bad_request", "`since` is later than `until`. Swap them.")
    with app.database.read() as db:
        found = [one for one in _visible(app, db, only) if reach.session in (None, one.id)]
        listed = [_session_json(db, one) for one in found[: limit or None]]
    filtered = bool(since or until or file or branch)
    none = f"There is no conversation in {reach.name} yet."
    note = "" if listed else why_empty(app, reach, filtered, none)
    return {"sessions": listed, "total": len(found), "note": note}


def handoff(
    app: App,
    session: str | None = None,
    cwd: str | None = None,
    scope: str | None = None,
    asking: str | None = None,
    tokens: Tokens | None = None,
) -> Json:
    """Of a conversation, or else of the project's latest, which is not the one `asking`.

    With `tokens`, `text` is framed for a model.
    """
    reach = None if session else reach_of(app, scope, cwd, False)
    with app.database.read() as db:
        if reach is None:
            chosen = _named(app, db, session or "")
        else:
            latest = _visible(app, db, timeline.Filter(reach.scopes))
            counts = app.settings.config.headless_counts
            held = (one for one in latest if counts or not recalling.is_headless(db, one.id))
            chosen = _latest_work([*islice((one for one in held if one.uid != asking), CANDIDATES)])
        if chosen:
            text = _handoff(db, chosen, tokens)
            return {"session": chosen.uid, "text": text}
    if reach:
        none = f"There is no earlier conversation in {reach.name}."
        why = why_empty(app, reach, False, none)
        raise MemError("not_found", why.replace("--all", "`claude-mem sessions --all`"))
    raise MemError(
        "not_found",
        f"No conversation has the id {sanitize(session or '')[:60]!r}. "
        f"`claude-mem sessions` lists them; the first {SHORTEST_START} characters will do.",
    )


def show_session(app: App, id: str, tokens: int | None) -> Json | None:
    """None if the id is not that of a conversation."""
    with app.database.read() as db:
        is_item = id.isascii() and id.isdigit() and len(id) < 19 and items.get(db, int(id))
        if is_item or (session := _named(app, db, id)) is None:
            return None
        said = [one.message for one in messages.latest(db, session.id, MOST_SHOWN)]
        summaries = items.load(db, timeline.summaries(db, session.id))
        return _session_json(db, session) | {
            "kind": "session",
            "text": _handoff(db, session, tokens),
            "summaries": [one.text for one in summaries if one.status == "active"],
            "files_read": actions.files(db, session.id, "read"),
            "commands": [
                {
                    "command": one.target,
                    "failed": None if one.failed is None else bool(one.failed),
                    "error": one.excerpt if one.failed else "",
                    "time": iso(one.time),
                }
                for one in actions.last_commands(db, session.id, MOST_SHOWN)
            ],
            "conversation": [
                {"id": one.id, "role": one.role, "text": one.text, "time": iso(one.time)}
                for one in said
                if one.kind not in ("title", "recap", "commit")
            ],
        }


def _handoff(db: Connection, session: sessions.Stored, tokens: int | None) -> str:
    return (
        framed(db, session.id, tokens) if tokens else handoff_text(db, session.id, HANDOFF_TOKENS)
    )


def _visible(app: App, db: Connection, only: timeline.Filter) -> list[sessions.Stored]:
    ignore = app.settings.ignore()
    found = filter(None, (sessions.get(db, id) for id in timeline.session_ids(db, only)))
    return [one for one in found if not ignore.hides(one.cwd, one.uid, one.path)]


def _latest_work(found: list[sessions.Stored]) -> sessions.Stored | None:
    """A conversation that has only just begun is most likely the one that wants to know."""
    answered = (one for one in found if one.last_turn)
    return next(answered, found[0] if found else None)


def _named(app: App, db: Connection, id: str) -> sessions.Stored | None:
    """By its id, or the start of that."""
    uid = sanitize(id).strip().removeprefix("session:")
    session = sessions.find(db, uid)
    if session is None and len(uid) >= SHORTEST_START:
        if len(uids := timeline.uids_starting(db, uid, 2)) > 1:
            raise MemError("bad_request", f"Several ids start with {uid!r}. Give more of it.")
        session = sessions.find(db, uids[0]) if uids else None
    hidden = session and app.settings.ignore().hides(session.cwd, session.uid, session.path)
    return None if hidden else session


def _file(path: str, folder: str | None) -> str:
    """Empty for the top of the repository."""
    if path.partition("/")[0] in (".", "..") and folder:
        path = os.path.join(folder, path)
    return within_repository(os.path.normpath(path) + "/", folder).strip("/")


def _session_json(db: Connection, session: sessions.Stored) -> Json:
    scope, start, end = timeline.span(db, session.id)
    said = timeline.landmarks(db, session.id, 6, 0)
    changed = actions.files(db, session.id, "change")
    made = [each for one in said if one.kind == "commit" and (each := commits.read(one.text))]
    return {
        "id": session.uid,
        "assistant": session.client,
        "scope": scope,
        "branch": session.branch,
        "start": iso(start),
        "end": iso(end),
        "title": shorten(title(said)[:500], TITLE_TOKENS),
        "files": sorted(changed, key=lambda path: (os.path.isabs(path), path)),
        "commits": [
            {"hash": one.reference, "message": one.message} for one in made if one.is_commit
        ],
        "pull_requests": [
            {"number": one.number, "url": one.reference, "message": one.message}
            for one in made
            if not one.is_commit
        ],
    }
