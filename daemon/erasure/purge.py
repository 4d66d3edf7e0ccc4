"""Finding the rows that tombstones cover, with all that came from them, and deleting them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, islice

from ...tasks.text.folding import fold
from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..memories.quotes import Quote, quotes_of
from ..store import (
    erasing,
    injections,
    items,
    listing,
    memories,
    messages,
    meta,
    scopes,
    sessions,
)
from ..store.database import Connection
from ..store.erasing import Cell
from ..store.items import Memory
from ..store.messages import Stored
from ..store.tombstones import Forgotten

PIECE_BYTES = 40  # of an erased sentence: two texts do not share as much by chance


@dataclass
class Plan:
    messages: dict[int, tuple[Stored, str]] = field(default_factory=dict)  # what is left
    memories: dict[int, Memory] = field(default_factory=dict)
    actions: dict[str, Cell] = field(default_factory=dict)  # by uid
    cells: list[Cell] = field(default_factory=list)
    # What memories that stay will lose.
    quotes: list[tuple[int, Quote]] = field(default_factory=list)
    sources: list[tuple[int, int]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def texts(self, most: int) -> list[str]:
        kept = (memory.text for memory in self.memories.values())
        said = (removed_part(one.message.text, left) for one, left in self.messages.values())
        others = (cell.text for cell in [*self.actions.values(), *self.cells])
        return list(dict.fromkeys(islice(chain(kept, said, others), most)))

    def times(self) -> set[float]:
        return {
            *(stored.message.time for stored, _ in self.messages.values()),
            *(memory.time for memory in self.memories.values()),
            *(cell.time for cell in [*self.actions.values(), *self.cells]),
        }

    def count_actions(self) -> int:
        touched = [*self.actions.values(), *self.cells]
        return len({cell.row for cell in touched if cell.column.startswith("actions.")})


def removed_part(text: str, left: str) -> str:
    kept = set(sentences(left))
    return (
        " ".join(sentence for sentence in sentences(text) if sentence not in kept) if left else text
    )


def plan_purge(db: Connection, forgotten: Forgotten) -> Plan:
    plan, names = Plan(), cache(partial(scopes.names_around, db))

    def holds(text: str, scope: int, session: int | None, time: float) -> bool:
        return any(forgotten.find(text, names(scope, session), time))

    for stored in messages.every(db):
        said = stored.message
        if forgotten.covers_message(said.id):
            plan.messages[stored.id] = stored, ""
        elif (
            left := forgotten.strip(said.text, names(stored.scope, stored.session), said.time)
        ) != said.text:
            plan.messages[stored.id] = stored, left
    for uid, cell in erasing.actions(db):
        if forgotten.covers_message(uid) or holds(cell.text, cell.scope, cell.session, cell.time):
            plan.actions[uid] = cell
    plan.cells = [
        cell for cell in erasing.cells(db) if holds(cell.text, cell.scope, cell.session, cell.time)
    ]
    _plan_memories(db, forgotten, plan, holds)
    return plan


def purge(db: Connection, plan: Plan) -> None:
    for memory in plan.memories.values():
        if memory.type == "summary" and memory.session_id:
            sessions.note_turn(db, memory.session_id, memory.turn, memory.time)  # it is made anew
    items.delete(db, plan.memories)
    erasing.delete_actions(db, plan.actions)
    for cell in plan.cells:
        erasing.clear(db, cell)
    for id, quote in plan.quotes:
        erasing.drop_quote(db, id, *quote)
    for id, message in plan.sources:
        memories.drop_source(db, id, message)
    touched = {stored.session for stored, _ in plan.messages.values()}
    erasing.clear_situations(db, touched)  # they may be pieces of the erased text
    worked = {cell.session or 0 for cell in [*plan.actions.values(), *plan.cells]}
    erasing.clear_injected(db, touched | worked)
    erasing.drop_edges(db, plan.messages)
    for stored, left in plan.messages.values():
        if left:
            messages.rewrite(db, stored, left)
        else:
            messages.delete(db, stored)
    for id in touched:
        if (session := sessions.get(db, id)) and not messages.latest(db, id, 1):
            sessions.drop_empty(db, [id])
            if not sessions.parts(db, session.uid):
                injections.drop_session(db, session.uid)
    erasing.clear_cursors(db)
    meta.start_epoch(db)


def _plan_memories(
    db: Connection,
    forgotten: Forgotten,
    plan: Plan,
    holds: Callable[[str, int, int | None, float], bool],
) -> None:
    touched = {*memories.derived_from(db, plan.messages), *erasing.quoting(db, plan.messages)}
    erased_actions = {cell.row for cell in plan.actions.values()}
    named, shaken = [], []
    for memory in listing.every_memory(db):
        where = memory.scope_id, memory.session_id, memory.time
        if forgotten.covers_memory(memory.uid):
            plan.memories[memory.id] = memory
            named += [(memory, quotes_of(db, memory))] if memory.id in touched else []
        elif (
            any(holds(memory.text, *where[:2], time) for time in _times_said(db, memory))
            or holds("\n".join([memory.key or "", *memory.tags]), *where)
            or (memory.origin == "work" and _loses_its_failures(db, memory, erased_actions))
        ):
            plan.memories[memory.id] = memory
        else:
            shaken += [memory] * (memory.id in touched)
            # Its message may have been rewritten since, and hold these words no more.
            stale = (one for one in memories.quotes(db, memory.id) if holds(one[1], *where))
            plan.quotes += [(memory.id, Quote(*one)) for one in stale]
    for memory in shaken:
        lost = [quote for quote in quotes_of(db, memory) if _is_erased(quote, plan)]
        sources = [
            one for id in memories.sources_of(db, memory.id) if (one := messages.get(db, id))
        ]
        broken = _broken(sources, lost, plan)
        if memory.origin == "manual" or _was_taken_elsewhere(memory, sources):
            stays = _stands_alone(memory, sources, forgotten, plan)
        else:
            stays = memory.type != "summary" and (
                len(broken) < len(sources) or _only_shares_a_sentence(memory, lost, named)
            )
        if stays:
            plan.quotes += [(memory.id, quote) for quote in lost]
            plan.sources += [(memory.id, source) for source in broken]
        else:
            plan.memories[memory.id] = memory


def _times_said(db: Connection, memory: Memory) -> set[float]:
    """A summary has the date of its last message. One that a person has touched is not made anew,
    so it must not keep what another machine forgot before that date."""
    sources = (
        memories.sources_of(db, memory.id) if memory.type == "summary" and memory.is_curated else []
    )
    return {memory.time, *(one.message.time for id in sources if (one := messages.get(db, id)))}


def _loses_its_failures(db: Connection, cure: Memory, erased: set[int]) -> bool:
    failures = {failure for failure, _ in erasing.cured(db, cure.id)}
    return bool(failures) and failures <= erased


def _is_erased(quote: Quote, plan: Plan) -> bool:
    touched = plan.messages.get(quote.message)
    return touched is not None and fold(quote.text) not in fold(touched[1])


def _broken(sources: list[Stored], lost: list[Quote], plan: Plan) -> list[int]:
    """The sources that no longer bear a memory out: a "yes" needs the proposal before it."""
    quoted = {quote.message for quote in lost}
    lead_ups = {plan.messages[id][0].session for id in quoted - {one.id for one in sources}}
    return [
        one.id
        for one in sources
        if one.id in quoted
        or one.session in lead_ups
        or (one.id in plan.messages and not plan.messages[one.id][1])
    ]


def _was_taken_elsewhere(memory: Memory, sources: list[Stored]) -> bool:
    return memory.is_curated and all(one.scope != memory.scope_id for one in sources)


def _stands_alone(memory: Memory, sources: list[Stored], forgotten: Forgotten, plan: Plan) -> bool:
    """What a person wrote goes only with its whole conversation, or if it holds erased words."""
    if _was_taken_elsewhere(memory, sources):
        return True
    if all(forgotten.covers_message(one.message.id) for one in sources):
        return False
    if memory.type != "summary":
        return True
    text = fold(memory.text).encode()
    pieces = {text[at : at + PIECE_BYTES] for at in range(len(text) - PIECE_BYTES + 1)}
    removed = [
        fold(removed_part(one.message.text, plan.messages[one.id][1])).encode()
        for one in sources
        if one.id in plan.messages
    ]
    return not any(piece in part for part in removed for piece in pieces)


def _only_shares_a_sentence(
    memory: Memory, lost: list[Quote], named: list[tuple[Memory, list[Quote]]]
) -> bool:
    """One sentence said two things, and the other is the one to be forgotten."""
    words = set(terms(memory.text))
    return bool(lost) and any(
        set(lost) <= set(quotes) and 2 * len(words.intersection(terms(other.text))) < len(words)
        for other, quotes in named
    )
