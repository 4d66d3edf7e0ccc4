"""search, context and hook."""

import json
import time
from typing import Annotated, Any

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.admit import sanitize
from ....tasks.records import MemoryType
from ...recall.block import compose
from ...recall.context import inject
from ...recall.explicit import explicit_search
from ...recall.query import parse_query
from ...recall.search import Where
from ...store import memories, statistics
from .. import hooks
from ..app import App
from ..hooks.clients import CLIENTS
from .fields import Reach, Tokens, moment, reach_of
from .shapes import hit_json

COUNTED_AS_USED = 3  # the first hits of a search were asked for; the rest merely turned up


def search(
    app: App,
    query: str,
    cwd: str | None = None,
    k: Annotated[int, Field(ge=1, le=1000)] = 5,
    scope: str | None = None,
    all: bool = False,
    type: MemoryType | None = None,
    tags: tuple[str, ...] = (),
    since: str | None = None,
    until: str | None = None,
    archived: bool = False,
    fast: bool = False,
    explain: bool = False,
    dry_run: bool = False,
    tokens: Tokens | None = None,
) -> Json:
    now, reach = time.time(), reach_of(app, scope, cwd, all)
    where = Where(
        reach.scopes,
        reach.session,
        moment("since", since),
        moment("until", until, day_end=True),
        type,
        tuple(sanitize(tag).lower() for tag in tags),
        archived,
    )
    asked = parse_query(query, now)
    hits = explicit_search(app, asked, where, k, fast) if asked.text else []
    used = [hit.item.id for hit in hits[:COUNTED_AS_USED] if hit.item.memory]
    if used and not dry_run:
        app.deferred.later(lambda db: memories.note_asked_for(db, used, now))
    no_match = f"Nothing was found in {reach.name}, or a .claude-memignore file hides it."
    notes = [] if hits else [why_empty(app, reach, bool(type or tags or since or until), no_match)]
    if app.models.embedder is None:
        notes.append("This search was by keywords alone; `claude-mem status` says why.")
    note = " ".join(notes) if asked.text else "The query is empty. Say what to look for."
    reply = {"hits": [hit_json(hit, explain) for hit in hits], "note": note}
    if tokens:
        reply["text"], _ = compose([hit.item for hit in hits], tokens, asked.terms)
    return reply


def context(
    app: App,
    prompt: str | None = None,
    cwd: str | None = None,
    session: str | None = None,
    dry_run: bool = False,
    repeat: bool = False,
) -> Json:
    brief = prompt is None
    found = inject(app, cwd, session, brief=brief, prompt=prompt, dry_run=dry_run, repeat=repeat)
    return {"text": found.text, "hits": list(map(hit_json, found.hits)), "note": found.note}


def hook(app: App, client: str, stdin: Any = "") -> Json:
    if client not in CLIENTS:
        raise MemError("bad_request", f"`client` is one of: {', '.join(CLIENTS)}.")
    try:
        event = json.loads(stdin) if isinstance(stdin, str | bytes) else stdin
    except (ValueError, RecursionError):
        event = None
    return {"stdout": hooks.reply_to(app, client, event) if isinstance(event, dict) else ""}


def why_empty(app: App, reach: Reach, filtered: bool, otherwise: str) -> str:
    with app.database.read() as db:
        here, anywhere = statistics.holds_anything(db, reach.scopes), statistics.holds_anything(db)
        reading = statistics.files_to_capture(db)
    if reading:
        return "Nothing yet: transcripts are still being read. `claude-mem sync` waits for them."
    if not anywhere:
        return "Nothing is stored yet. `claude-mem status` shows the folders that are watched."
    if not here:
        return f"Nothing is stored for {reach.name}, or it is ignored. --all looks everywhere."
    if filtered:
        return f"Nothing in {reach.name} passes the filters. Try without them."
    return otherwise
