"""Words that many different prompts begin or end with are a template, and not the user's.

They are kept as a message of their own, which can be searched and has no authority.
"""

from dataclasses import dataclass, replace

from ...tasks.records import PASTED, Message
from ...tasks.templates import MANY_PROMPTS, Edge, digest_of, edges_of, split_off
from ..memories.deriving import withdraw
from ..memories.quotes import quotes_of
from ..store import edges, items, memories, messages, sessions
from ..store.database import Connection

TEMPLATE = PASTED * 2  # after the prompt's id; it counts as pasted, beside what the user pasted


@dataclass(frozen=True)
class Prompt:
    """A message, less any template."""

    message: Message
    around: str
    digest: int
    template: list[Edge]
    other_edges: list[Edge]


def without_template(db: Connection, message: Message) -> Prompt:
    is_typed = message.kind == "prompt" and message.author in ("person", "script")
    if not (found := edges_of(message.text) if is_typed else []):
        return Prompt(message, "", 0, [], [])
    digest = digest_of(message.text)
    shared = edges.shared(db, (edge.digest for edge in found), digest, MANY_PROMPTS - 1)
    template = [edge for edge in found if edge.digest in shared]
    other_edges = [edge for edge in found if edge.digest not in shared]
    return Prompt(*_split(message, template), digest, template, other_edges)


def note_template(db: Connection, id: int, prompt: Prompt) -> None:
    """The prompt was stored. Its template is also set apart in the first ones that had it."""
    if prompt.other_edges:
        edges.add(db, id, prompt.digest, (edge.digest for edge in prompt.other_edges))
    if not prompt.template:
        return
    if stored := messages.get(db, id):
        _keep(db, stored, prompt.around)
    for earlier in edges.set_apart(db, (edge.digest for edge in prompt.template)):
        if earlier != id and (stored := messages.get(db, earlier)):
            typed, around = _split(stored.message, prompt.template)
            retype(db, stored, typed)
            _keep(db, stored, around)


def retype(db: Connection, stored: messages.Stored, typed: Message) -> None:
    """Leave a prompt only what was typed. Memories that came from the rest never were."""
    if (stored.message.text, stored.message.author) == (typed.text, typed.author):
        return
    own = "" if typed.author == "other" else typed.text
    keep = {
        memory.id
        for memory in items.load_memories(db, memories.derived_from(db, [stored.id]))
        if memory.type == "summary"
        or any(id == stored.id and words in own for id, words in quotes_of(db, memory))
    }
    withdraw(db, stored.id, keep)
    messages.rewrite(db, stored, typed.text)
    messages.reread(db, stored.id, typed.author)


def _split(message: Message, template: list[Edge]) -> tuple[Message, str]:
    if not template:
        return message, ""
    typed, around = split_off(message.text, template)
    return (
        (replace(message, text=typed), around) if typed else (replace(message, author="other"), "")
    )


def _keep(db: Connection, stored: messages.Stored, words: str) -> None:
    if not words or (session := sessions.get(db, stored.session)) is None:
        return
    uid = stored.message.id + TEMPLATE
    kept = next((one for one in messages.with_uid(db, uid) if one.session == session.id), None)
    if kept is None:
        message = replace(stored.message, id=uid, text=words, author="other")
        messages.add(db, session, message, stored.turn)
    elif new := [part for part in words.split("\n") if part not in kept.message.text]:
        messages.rewrite(db, kept, "\n".join([kept.message.text, *new]))
