"""search, context and hook."""

import json
import logging
import time
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.admit import admit, sanitize
from ....tasks.llm import expansion
from ....tasks.queue import describe
from ....tasks.records import MemoryType
from ...recall.block import compose
from ...recall.filters import Where
from ...recall.query import Query, parse_query, weigh_terms
from ...recall.rules import standing_rules
from ...store import injections, memories, statistics
from ...store.items import Memory
from .. import hooks
from ..app import App
from ..hooks.clients import CLIENTS
from ..injecting import inject
from .fields import Reach, Tokens, moment, reach_of
from .shapes import hit_json, item_json

WEAK = 0.2  # a hit's probability, below which it is more likely noise than history
EXPANDING = ("anthropic", "openai")  # an assistant's client starts too slowly for a search
SUGGESTED_WORD_WEIGHT = 0.3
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
    status: Literal["active", "superseded", "expired", "archived", "any"] | None = None,
    weak: bool = True,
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
        status,
    )
    asked, config = parse_query(query, now), app.settings.config
    if not asked.text:
        return {"hits": [], "note": "The query is empty. Say what to look for."} | (
            {"text": ""} if tokens else {}
        )
    if not fast and config.llm_provider in EXPANDING:
        asked = _expanded(app, asked)
    found = app.searcher.search(asked, where, k, fast, config, app.settings.ignore())
    hits = [hit for hit in found if weak or hit.probability >= WEAK]
    used = [hit.item.id for hit in hits[:COUNTED_AS_USED] if isinstance(hit.item, Memory)]
    if used and not dry_run:
        app.deferred.later(lambda db: memories.note_asked_for(db, used, now))
    no_match = f"Nothing was found in {reach.name}, or a .claude-memignore file hides it."
    notes = [] if found else [why_empty(app, reach, bool(type or tags or since or until), no_match)]
    if found and max(hit.probability for hit in found) < WEAK:
        notes.append("Nothing matches well: this was probably never discussed.")
    if app.models.embedder is None:
        notes.append("This search was by keywords alone; `claude-mem status` says why.")
    reply = {
        "hits": [hit_json(hit, explain) | {"weak": hit.probability < WEAK} for hit in hits],
        "note": " ".join(notes),
    }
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
    explain: bool = False,
) -> Json:
    brief = prompt is None
    found = inject(app, cwd, session, brief=brief, prompt=prompt, dry_run=dry_run, repeat=repeat)
    hits = [hit_json(hit, explain) for hit in found.hits]
    passed_over = [hit_json(hit, explain) for hit in found.passed_over]
    reply = {"text": found.text, "hits": hits, "note": found.note}
    return reply | ({"passed_over": passed_over} if explain else {})


def rules(app: App, cwd: str | None = None, scope: str | None = None, all: bool = False) -> Json:
    reach, ignore = reach_of(app, scope, cwd, all), app.settings.ignore()
    app.deferred.settle()
    with app.database.read() as db:
        return {
            "rules": [
                item_json(rule)
                | {"times": rule.times_said, "given": injections.times_given(db, rule.id)}
                for rule in standing_rules(db, reach.scopes)
                if not ignore.hides(rule.cwd, rule.session, rule.path)
            ]
        }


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


def _expanded(app: App, query: Query) -> Query:
    if not admit(query.text, app.settings.config.forbidden_keywords):
        return query
    try:
        words = expansion.parse(app.llm.ask(expansion.question(query.text)))
    except Exception as error:  # the search stands without it
        logging.getLogger(__name__).warning("the LLM did not expand a query: %s", describe(error))
        return query
    return replace(query, terms=weigh_terms(words, SUGGESTED_WORD_WEIGHT) | query.terms)
