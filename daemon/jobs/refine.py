"""Have the optional LLM say what lasts in a batch of prompts, in place of the local verdict."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ...tasks.llm import refinement
from ...tasks.llm.refinement import Finding, Turn
from ...tasks.records import Verdict
from ..capture.admission import Admission
from ..capture.settings import Settings
from ..index.neighbours import similar_memories
from ..memories.overruling import found_locally, overrule, reopen
from ..memories.saving import Compared
from ..store import items, messages, refining, sessions
from ..store.database import Connection, Database
from ..store.items import Memory
from ..store.messages import Stored
from .batches import Batch, due_batches
from .extract import Extract
from .llm import Llm

LEAST_KNOWN = 8  # memories shown with a batch, if there are that many; a large one gets more


@dataclass(frozen=True)
class Refine:
    database: Database
    settings: Settings
    admission: Admission
    extract: Extract
    llm: Llm
    _planned: dict[int, Batch] = field(default_factory=dict)

    def due(self, limit: int) -> list[int]:
        self._planned.clear()
        with self.database.read() as db:
            self._planned.update(
                due_batches(db, self.llm) if self.extract.models.classifier else {}
            )
        return list(self._planned)[:limit]

    def run(self, id: int) -> None:
        with self.database.read() as db:
            # Consent or an ignore file may have changed since it was planned.
            still_due = due_batches(db, self.llm, self._planned[id].prompts)
            if (batch := next(iter(still_due.values()), None)) is None:
                return
            prompts = _load(db, batch)
            turns = [_turn(db, one) for one in prompts]
            known = self._known(db, prompts, batch.recipient)
        question = refinement.question(turns, [one.text for one in known], self.llm.window)
        findings = refinement.parse(self.llm.ask(question, batch.recipient), turns)

        named = {refinement.known_name(at): one.id for at, one in enumerate(known)}
        with self.database.changing:
            with self.database.read() as db:
                now = [_turn(db, one) for one in _load(db, batch)]
                still = items.load_memories(db, list(named.values()))
            if now != turns or [one.text for one in still] != [one.text for one in known]:
                return  # something was changed or forgotten while the LLM was asked
            for at, prompt in enumerate(prompts):
                self._take_verdict(prompt, [one for one in findings if one.turn == at], named)

    def _known(self, db: Connection, prompts: list[Stored], recipient: str) -> list[Memory]:
        """The settled memories that are nearest to the prompts, of those that it may be shown."""
        embedder, ignore = self.extract.models.embedder, self.settings.ignore()
        nearness: dict[Memory, float] = defaultdict(float)
        for prompt in prompts:
            text = prompt.message.text[:1000]
            vector = (embedder([text])[0], embedder.identity) if embedder else None
            similar = similar_memories(self.extract.compare.index, db, prompt.scope, text, vector)
            weight = 3 if found_locally(db, prompt.id) else 1
            for rank, memory in enumerate(_settled(db, similar), 1):
                nearness[memory] += weight / rank**2

        def may_be_shown(memory: Memory) -> bool:
            session = sessions.get(db, memory.session_id or 0)
            client = session.client if session else ""
            is_theirs = self.llm.recipient(client, memory.path) == recipient
            hidden = ignore.hides(memory.cwd, memory.session, memory.path)
            return not hidden and (is_theirs or (memory.origin == "manual" and not session))

        nearest = filter(may_be_shown, sorted(nearness, key=lambda one: -nearness[one]))
        return list(nearest)[: max(LEAST_KNOWN, len(prompts) * 3 // 4)]

    def _take_verdict(self, prompt: Stored, findings: list[Finding], named: dict[str, int]) -> None:
        """`named` holds the memories that the LLM has seen or written, and gains these."""
        with self.database.write(bookkeeping=True) as db:
            had_memories = bool(found_locally(db, prompt.id))
            reopen(db, prompt.id)
        found, names = {}, {}
        for finding in findings:
            for uid, one in self.extract.compare_all(prompt, [finding.statement], "llm").items():
                with self.database.read() as db:
                    found[uid] = replace(one, verdict=_verdict(db, prompt, finding, one, named))
                names[uid] = finding.name
        with self.database.write(bookkeeping=not (found or had_memories)) as db:
            named |= {names[uid]: id for uid, id in overrule(db, prompt, found).items()}
            refining.set_refined(db, prompt.id)
            if found or had_memories:  # its summary names them
                sessions.note_turn(db, prompt.session, prompt.turn, prompt.message.time)


def _load(db: Connection, batch: Batch) -> list[Stored]:
    return [one for id in batch.prompts if (one := messages.get(db, id))]


def _turn(db: Connection, prompt: Stored) -> Turn:
    return Turn(prompt.session, refining.reply_before(db, prompt), prompt.message)


def _settled(db: Connection, some: list[Memory]) -> list[Memory]:
    """Those that hold, whatever local extraction has made of prompts that still wait."""
    ids = [id for one in some for id in (one.id, one.superseded_by) if id]
    provisional = refining.provisional(db, ids)
    return [
        one
        for one in some
        if (one.status == "active" or one.superseded_by in provisional)
        and not (one.id in provisional or one.suggested or one.key)
        and one.origin not in ("assistant", "work")
    ]


def _verdict(
    db: Connection, prompt: Stored, finding: Finding, local: Compared, named: dict[str, int]
) -> Verdict:
    """The LLM's word on the memories that it saw, and the local model's on the others."""
    by_model = local.verdict
    near = [id for id in (by_model.repeats, by_model.replaced_by, *by_model.replaces) if id]
    unseen = {one.id for one in _settled(db, items.load_memories(db, near))} - {*named.values()}

    def meant(names: Iterable[str | None], ids: Iterable[int | None]) -> list[Memory]:
        chosen = [named[name] for name in names if name in named]
        return items.load_memories(db, [*chosen, *(id for id in ids if id and id in unseen)])

    scope, said = local.position.scope, local.position.time
    same = [
        one.id
        for one in meant([finding.repeats], [by_model.repeats])
        if one.scope_id == scope and one.status == "active"
    ]
    rivals = [
        one
        for one in meant(finding.replaces, [*by_model.replaces, by_model.replaced_by])
        if one.scope_id in (scope, prompt.scope) and one.id not in same
    ]
    # Conversations overlap and come in any order, so time says which way a change went.
    later = (one.id for one in rivals if one.last_said > said and one.scope_id == scope)
    return Verdict(
        repeats=next(iter(same), None),
        replaces=tuple(one.id for one in rivals if one.last_said <= said),
        replaced_by=None if same else next(later, None),
    )
