"""What an assistant saves through MCP, in place of our own sentence for the same prompt."""

import uuid
from dataclasses import replace
from typing import NamedTuple

from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..store import items, memories, messages, refining
from ..store.database import Connection
from ..store.items import Memory
from .saving import Compared, apply_changes, save

TURN_SECONDS = 3600  # how long after a prompt the assistant may still be answering it
SHARED_WORDS = 1 / 3  # of the shorter text, for two to be about the same thing


class Occasion(NamedTuple):
    """The prompt that a saved statement comes from, and what we had made of the same words."""

    prompt: messages.Stored
    quote: str
    ours: Memory | None


def occasion_of(db: Connection, scope: int, text: str, now: float) -> Occasion | None:
    """MCP does not say which conversation calls, so it is the one whose last prompt fits best."""
    ids = refining.last_prompts(db, scope, now - TURN_SECONDS)
    said = [
        (_overlap(text, piece), prompt, piece)
        for prompt in filter(None, (messages.get(db, id) for id in ids))
        for piece in sentences(prompt.message.text)
    ]
    if not said or (best := max(said, key=lambda one: one[0]))[0] < SHARED_WORDS:
        return None
    _, prompt, quote = best
    made = [
        one
        for one in items.load_memories(db, memories.derived_from(db, [prompt.id]))
        if one.origin in ("user", "llm") and one.type != "summary" and not one.is_curated
        if one.message_id == prompt.id and _overlap(quote, one.text) >= 2 * SHARED_WORDS
    ]
    return Occasion(
        prompt, quote, max(made, key=lambda one: _overlap(text, one.text), default=None)
    )


def save_for_assistant(db: Connection, compared: Compared, occasion: Occasion | None) -> int:
    if occasion is None:
        return save(db, compared, uuid.uuid4().hex)
    prompt, quote, ours = occasion
    statement = replace(compared.statement, quotes=((prompt.message.id, quote),))
    position = prompt.position._replace(scope=compared.position.scope)
    if ours is None or compared.verdict.repeats is not None:
        if ours:
            memories.update(db, ours.id, status="archived")
        compared = replace(compared, statement=statement, position=position)
        return save(db, compared, uuid.uuid4().hex, prompt.id)
    memories.update(
        db,
        ours.id,
        text=statement.text,
        type=statement.type,
        activities=statement.activities,
        importance=statement.importance,
        confidence=statement.confidence,
        origin="mcp",
        status="active",
        superseded_by=None,
        suggested=False,
    )
    if ours.scope_id != position.scope:
        memories.move(db, ours.id, position.scope)
    memories.add_quotes(db, ours.id, prompt.session, statement.quotes)
    apply_changes(db, ours.id, compared.verdict)
    return ours.id


def _overlap(first: str, second: str) -> float:
    a, b = set(terms(first)), set(terms(second))
    return len(a & b) / max(min(len(a), len(b)), 1) if len(a & b) > 1 or a == b else 0
