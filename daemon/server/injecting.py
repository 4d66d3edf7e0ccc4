"""What a conversation is given: the brief at its start, and recall for each prompt."""

import json
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..capture.projects import current_folder, project_of
from ..capture.repositories import current_branch, find_repository
from ..recall.block import compose, compose_brief, joined
from ..recall.brief import brief_for
from ..recall.conversation import Asker, Conversation
from ..recall.hits import Hit
from ..recall.instructions import Instructions
from ..recall.prompting import recall_for, tokens_for, written_out
from ..recall.query import parse_prompt
from ..store import injections
from ..store.database import Connection
from .app import App
from .listener import if_undelivered

NO_BRIEF = "This project has no memories yet. `claude-mem remember` adds one."
NOT_RELEVANT = "Nothing here is relevant enough to inject. `claude-mem search` has no such floor."
IGNORED = "A .claude-memignore file keeps this folder or conversation out."


@dataclass(frozen=True)
class Injection:
    text: str = ""
    hits: list[Hit] = field(default_factory=list)
    note: str = ""  # why it is empty
    passed_over: list[Hit] = field(default_factory=list)  # the best of those under the floor


def inject(
    app: App,
    cwd: str | None,
    session: str | None,
    *,
    brief: bool = False,
    prompt: str | None = None,
    client: str | None = None,
    dry_run: bool = False,
    repeat: bool = False,
) -> Injection:
    """The brief, what bears on a prompt, or both in one block."""
    if (asker := asker_at(app, cwd, session, client, repeat)) is None:
        return Injection(note=IGNORED)
    config, query = app.settings.config, parse_prompt(prompt or "", time.time())
    app.deferred.settle()
    with app.searcher.querying() as db:
        conversation = Conversation(db, asker)
        briefed = brief_for(db, conversation, config) if brief else []
        judged = recall_for(app.searcher, db, conversation, query, config) if query.text else []
        in_brief = {item.id for item in briefed if item.type != "handoff"}
        likely = [
            hit
            for hit in judged
            if hit.probability >= config.relevance_floor and hit.item.id not in in_brief
        ]
        hits = {
            hit.item.id: written_out(db, hit, config.max_tokens // 2)
            for hit in likely[: config.max_items]
        }
    worded = [
        hit.item for hit in hits.values() if hit.item.text and not conversation.has_all_of(hit.item)
    ]
    block, shown = compose(worded, tokens_for(query.asks, config), query.terms)
    briefing = [Hit(item) for item in briefed if item.id not in hits]
    recalled = [replace(hits[item.id], item=item) for item in shown]
    if session and not dry_run:
        log_injection(app, session, {"brief": briefing, "prompt": recalled})
    text = joined(compose_brief([hit.item for hit in briefing]), block)
    note = "" if text else NO_BRIEF if brief else NOT_RELEVANT
    return Injection(
        text, briefing + recalled, note, [one for one in judged if one.item.id not in hits]
    )


def asker_at(
    app: App,
    cwd: str | None,
    session: str | None,
    client: str | None = None,
    repeat: bool = False,
    typed: bool = True,
) -> Asker | None:
    """None where an ignore file keeps us out."""
    ignore = app.settings.ignore()
    folder = current_folder(app.database, ignore, cwd, session, typed=typed)
    if ignore.hides(folder, session):
        return None
    repository = find_repository(folder) if folder else None
    here = [Path(folder), *Path(folder).parents] if folder else []
    folders = [
        one for one in here if one.is_relative_to(repository.root if repository else here[0])
    ]
    return Asker(
        project_of(app.database, folder),
        session,
        repository and current_branch(repository),
        client,
        ignore,
        Instructions(folders, app.models.classifier),
        repeat,
    )


def log_injection(app: App, session: str, by_occasion: dict[str, list[Hit]]) -> None:
    """Note what a conversation is given, and take that back should it not arrive."""
    now = time.time()

    def note(db: Connection) -> None:
        for occasion, hits in by_occasion.items():
            given = [(hit.item.id, hit.item.text, _reasons(hit)) for hit in hits]
            injections.add_given(db, session, now, occasion, given)

    if any(by_occasion.values()):
        app.deferred.later(note)
        if_undelivered.set(lambda: app.deferred.later(lambda db: injections.drop(db, session, now)))


def _reasons(hit: Hit) -> str | None:
    if not hit.odds:
        return None
    parts = {name: round(part, 2) for name, part in hit.parts.items() if abs(part) >= 0.05}
    return json.dumps({"probability": round(hit.probability, 2), "parts": parts})
