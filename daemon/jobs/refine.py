"""Have the optional LLM improve a summarized stretch: its memories and its summary."""

from ...tasks.llm import refinement
from ..memories.saving import keep
from ..server.state import State
from ..store import entries, memories, messages
from ..store.database import Connection
from . import llm
from .extract import judge_all
from .summarize import put_summary


def due(state: State, limit: int) -> list[int]:
    if state.config.llm_provider == "off" or state.models.embedder is None:
        return []
    with state.database.read() as db:
        return memories.to_refine(db, limit)


def run(state: State, id: int) -> None:
    with state.database.read() as db:
        summary, stretch = entries.get(db, id), _stretch(db, id)
        found = entries.load(db, memories.derived_from(db, (one.id for one in stretch)))
    if summary is None or summary.memory is None or state.config.llm_provider == "off":
        return
    said = [one.message for one in stretch]
    result = refinement.Refinement()
    if said and not state.ignore().hides(summary.cwd, summary.session, summary.path):
        known = [one.text for one in found if one.type != "summary"]
        result = refinement.parse(llm.ask(state, refinement.question(said, known)), said)

    with state.changing:
        with state.database.read() as db:
            if _stretch(db, id) != stretch:  # changed or forgotten while the LLM was asked
                return
        judged = [
            (stretch[at].id, judge_all(state, stretch[at], [statement], "llm"))
            for at, statement in result.statements
        ]
        with state.database.write() as db:
            for source, by_uid in judged:
                for uid, one in by_uid.items():
                    keep(db, one, uid, source)
            memories.mark_refined(db, id)
            if result.summary:
                put_summary(state, db, summary.memory.uid, stretch, result.summary, "llm")


def _stretch(db: Connection, summary: int) -> list[messages.Stored]:
    return [one for id in memories.sources_of(db, summary) if (one := messages.get(db, id))]
