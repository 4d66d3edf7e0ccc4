"""How a statement becomes a memory: merged into one that it repeats, or stored and set in
place of those that it changes."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...tasks.change import reconcile
from ...tasks.models.classifier import Classifier
from ...tasks.records import Known, Statement, Vector, Verdict
from ..index.models import Models
from ..index.neighbours import similar_memories
from ..index.tables import Index
from ..store import embeddings, items, memories, messages
from ..store.database import Connection, Database
from ..store.items import Memory, Position

CLOCK_SLACK = 60  # seconds
BY_ASSISTANT = ("notes", "mcp")  # the origins of what an assistant wrote on its own


@dataclass(frozen=True)
class Compared:
    """A statement, with all that storing it takes. Comparing is slow, so it precedes the write."""

    statement: Statement
    position: Position
    origin: str
    verdict: Verdict
    vector: tuple[Vector, str] | None  # with its model


@dataclass(frozen=True)
class Comparer:
    database: Database
    index: Index
    models: Models

    def __call__(
        self,
        statement: Statement,
        position: Position,
        origin: str,
        itself: int | None = None,
        among: Callable[[Memory], bool] = lambda _: True,
    ) -> Compared:
        """How a statement stands to the memories of its scope."""
        embedder, classifier = self.models.embedder, self.models.classifier
        text, scope = statement.text, position.scope
        vector = (embedder([text])[0], embedder.identity) if embedder else None
        with self.database.read() as db:
            worded = items.load_memories(db, memories.first_worded(db, scope, text))
            similar = similar_memories(self.index, db, scope, text, vector)
        # Saying again what a person has since edited must not undo the edit.
        same = [replace(one, text=text) for one in worded if origin != "manual" or one.text == text]
        nearest = {one.id: one for one in [*same, *similar, *same] if one.id != itself}
        rivals = [
            _known(one, position.time) for one in nearest.values() if _is_rival(one) and among(one)
        ]
        if classifier:
            verdict = reconcile(statement, position.time, rivals, classifier, origin != "assistant")
        else:
            twins = (one.id for one in rivals if one.active and one.text == text)
            verdict = Verdict(repeats=next(twins, None))
        return Compared(statement, position, origin, verdict, vector)


def described(statement: Statement, classifier: Classifier) -> Statement:
    """With the type that its wording shows, and the activities that it is a rule for."""
    reading = classifier.read(statement.text)
    activities = tuple(name for name, chance in reading.activities.items() if chance > 0.5)
    return replace(statement, type=reading.type, activities=activities)


def uid_for(*parts: str) -> str:
    """The same on every machine, so that an import finds what is there already."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def save(db: Connection, compared: Compared, uid: str, message: int | None = None) -> int:
    """Store a statement, and return the memory that now holds it."""
    statement, verdict, position = compared.statement, compared.verdict, compared.position
    sources = [] if message is None else [message]
    if (id := verdict.repeats or memories.find(db, uid)) is not None:
        if compared.origin in BY_ASSISTANT and message is None:
            # It may only be echoing what it was given, which is not the user saying it again.
            memories.update(db, id, suggested=False)
            return id
        earlier = memories.sources_of(db, id)
        if message not in earlier and compared.origin != "assistant":
            memories.strengthen(db, id, position.time)
            if not statement.suggested or _is_said_anew(db, message, earlier):
                memories.update(db, id, suggested=False)
        memories.add_sources(db, id, sources)
    else:
        # What changes a memory is one itself.
        statement = replace(statement, suggested=statement.suggested and not verdict.replaces)
        id = memories.add(db, uid, statement, position, compared.origin, sources)
        if compared.vector:
            embeddings.put_vector(db, id, *compared.vector)
        else:
            memories.update(db, id, compared=False)
    memories.add_quotes(db, id, position.session, statement.quotes)
    apply_changes(db, id, verdict, compared.origin)
    return id


def apply_changes(db: Connection, id: int, verdict: Verdict, origin: str | None = None) -> None:
    """`origin` is that of the statement which was judged, if the memory only holds it."""
    new, *replaced = items.load_memories(db, [id, *set(verdict.replaces) - {id}])
    # What an assistant wrote on its own does not outrank what a person has vouched for.
    yields = origin in BY_ASSISTANT or (new.origin in BY_ASSISTANT and not new.is_curated)
    for old in replaced:
        if not (yields and old.is_curated):
            memories.supersede(db, old.id, id)
    if verdict.replaced_by is not None:
        memories.supersede(db, id, verdict.replaced_by)


def _is_said_anew(db: Connection, message: int | None, earlier: list[int]) -> bool:
    """In another conversation, and not by sending the same prompt again."""
    new = messages.get(db, message or 0)
    return new is not None and not any(
        old.session == new.session or old.message.text == new.message.text
        for old in filter(None, (messages.get(db, id) for id in earlier))
    )


def _is_rival(memory: Memory) -> bool:
    """A fact with a key changes by its key alone, and a cure by what happens when it is tried."""
    if memory.status == "archived" and memory.author in ("script", "other"):
        return False  # older code took it for the user's
    return memory.type != "summary" and memory.key is None and memory.origin != "work"


def _known(memory: Memory, said: float) -> Known:
    # One that is dated in the future was said before the clock was set back.
    is_misdated = said <= time.time() + CLOCK_SLACK < memory.last_said
    return Known(
        memory.id,
        memory.text,
        memory.type,
        said - 1 if is_misdated else memory.last_said,
        active=memory.status != "superseded",
        from_user=memory.origin != "assistant",
    )
