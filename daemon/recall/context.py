"""What a conversation is given: the brief at its start, and recall for each prompt."""

import time
from dataclasses import dataclass, field, replace
from typing import Any as State

from ..capture.projects import current_folder, project_of
from ..store import injections, messages
from ..store.database import Connection
from ..store.items import Item
from . import gate
from .block import compose
from .brief import brief_for
from .conversation import Conversation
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
    ignore, config = state.settings.ignore(), state.settings.config
    folder = current_folder(state.database, ignore, cwd, session)
    if ignore.hides(folder, session):
        return Injection(note="A .claude-memignore file keeps this folder or conversation out.")
    project = project_of(state.database, folder)
    query = parse_query(typed_text(prompt or ""), time.time())
    state.deferred.settle()
    with state.searcher.querying() as db:
        conversation = Conversation(db, project, session, ignore, repeat)
        found = _recall(state, db, conversation, query) if subject_terms(query) else []
        found += (
            [Hit(item, {}) for item in brief_for(db, conversation, config.max_items)]
            if brief
            else []
        )
    hits: dict[int, Hit] = {}
    for hit in found:
        if conversation.lacks(hit.item) and len(hits) < config.max_items:
            hits.setdefault(hit.item.id, hit)
    text, shown = compose([hit.item for hit in hits.values()], config.max_tokens, query.terms)
    if not text:
        return Injection(note=NO_BRIEF if brief else NOT_RELEVANT)
    if session and not dry_run:
        ids, now = [item.id for item in shown], time.time()
        state.deferred.later(
            lambda db: injections.add(db, session, ids, now, "brief" if brief else "prompt")
        )
    return Injection(text, [replace(hits[item.id], item=item) for item in shown])


def _recall(state: State, db: Connection, conversation: Conversation, query: Query) -> list[Hit]:
    if is_vague(query):
        if conversation.session:
            query = _with_last_turns(db, query, conversation.session.id)
        if not names_a_subject(query):
            return []
    config = state.settings.config
    embedder = state.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)

    def wanted(item: Item) -> bool:
        return (
            conversation.may_see(item) and item.status != "archived" and says_something(item, query)
        )

    where = Where(conversation.scopes, outside=conversation.window)
    hits, evidence = find(state.index, config, db, query, where, POOL, embedder, wanted)
    hits = [hit for hit in with_successors(db, hits, wanted) if conversation.is_current(hit.item)]
    passed = gate.relevant(
        hits,
        query,
        evidence,
        embedder.name if embedder else None,
        config.relevance_floor,
        conversation.is_under_way,
    )
    return distinct(passed, config.max_items)


def _with_last_turns(db: Connection, query: Query, session: int) -> Query:
    said = [one.message.text[:LAST_TURN_LENGTH] for one in messages.latest(db, session, 3)]
    before = " ".join([text for text in said if text != query.text][-2:])
    words = weigh_terms(before, LAST_TURN_WEIGHT) | query.terms
    return replace(query, text=f"{before}\n{query.text}", terms=words)
