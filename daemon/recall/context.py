"""What a conversation is given: the brief at its start, and recall for each prompt."""

import time
from dataclasses import dataclass, field, replace

from ..capture.projects import project_of, real_folder
from ..server.state import State
from ..store import injections, messages
from ..store.database import Connection
from ..store.entries import Entry
from . import gate
from .block import compose
from .brief import brief_for
from .conversation import Audience
from .hits import Hit, distinct, with_successors
from .query import Query, parse_query, weigh_terms
from .routine import (
    is_vague,
    names_a_subject,
    says_something,
    subject_terms,
    typed_text,
)
from .search import Where, find

POOL = 24
LAST_TURN_LENGTH, LAST_TURN_WEIGHT = 200, 0.3
MODEL_WAIT_SECONDS = 1.5
NO_BRIEF = "This project has no memories yet. `claude-mem remember` adds one."
NOT_RELEVANT = "Nothing here is relevant enough to inject. `claude-mem search` has no such floor."


@dataclass(frozen=True)
class Injection:
    text: str = ""
    hits: list[Hit] = field(default_factory=list)
    note: str = ""  # why it is empty


def inject(
    state: State,
    cwd: str | None,
    session: str | None,
    *,
    brief: bool = False,
    prompt: str | None = None,
    dry_run: bool = False,
    repeat: bool = False,
) -> Injection:
    """The brief, what bears on a prompt, or both within one budget."""
    folder, ignore, config = real_folder(cwd), state.ignore(), state.config
    if ignore.hides(folder, session):
        return Injection(note="A .claude-memignore file keeps this folder or conversation out.")
    project = project_of(state, folder)
    query = parse_query(typed_text(prompt or ""), time.time())
    state.notes.settle()
    with state.querying(), state.database.read() as db:
        audience = Audience(db, project, session, ignore, repeat)
        found = _recall(state, db, audience, query) if subject_terms(query) else []
        found += (
            [Hit(entry, {}) for entry in brief_for(db, audience, config.max_items)] if brief else []
        )
    hits: dict[int, Hit] = {}
    for hit in found:
        if audience.lacks(hit.entry) and len(hits) < config.max_items:
            hits.setdefault(hit.entry.id, hit)
    text, shown = compose([hit.entry for hit in hits.values()], config.max_tokens, query.terms)
    if not text:
        return Injection(note=NO_BRIEF if brief else NOT_RELEVANT)
    if session and not dry_run:
        ids, now = [entry.id for entry in shown], time.time()
        state.notes.later(
            lambda db: injections.add(db, session, ids, now, "brief" if brief else "prompt")
        )
    return Injection(text, [replace(hits[entry.id], entry=entry) for entry in shown])


def _recall(state: State, db: Connection, audience: Audience, query: Query) -> list[Hit]:
    if is_vague(query):
        if audience.session:
            query = _with_last_turns(db, query, audience.session.id)
        if not names_a_subject(query):
            return []
    config = state.config
    embedder = state.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)

    def wanted(entry: Entry) -> bool:
        return (
            audience.may_see(entry) and entry.status != "archived" and says_something(entry, query)
        )

    where = Where(audience.scopes, outside=audience.window)
    hits, evidence = find(state, db, query, where, POOL, embedder, wanted)
    hits = [hit for hit in with_successors(db, hits, wanted) if audience.is_current(hit.entry)]
    passed = gate.relevant(
        hits,
        query,
        evidence,
        embedder.name if embedder else None,
        config.relevance_floor,
        audience.is_under_way,
    )
    return distinct(passed, config.max_items)


def _with_last_turns(db: Connection, query: Query, session: int) -> Query:
    said = [one.message.text[:LAST_TURN_LENGTH] for one in messages.latest(db, session, 3)]
    before = " ".join([text for text in said if text != query.text][-2:])
    words = weigh_terms(before, LAST_TURN_WEIGHT) | query.terms
    return replace(query, text=f"{before}\n{query.text}", terms=words)
