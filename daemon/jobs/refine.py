"""Have the optional LLM improve a summarized stretch: its memories and its summary."""

from dataclasses import dataclass

from ...tasks.llm import refinement
from ..capture.admission import Admission
from ..capture.settings import Settings
from ..memories.saving import save
from ..store import items, memories, messages
from ..store.database import Connection, Database
from .extract import Extract
from .llm import Llm
from .summarize import put_summary


@dataclass(frozen=True)
class Refine:
    database: Database
    settings: Settings
    admission: Admission
    extract: Extract
    llm: Llm

    def due(self, limit: int) -> list[int]:
        if self.settings.config.llm_provider == "off" or self.extract.models.classifier is None:
            return []
        with self.database.read() as db:
            return memories.to_refine(db, limit)

    def run(self, id: int) -> None:
        with self.database.read() as db:
            summary, stretch = items.get_memory(db, id), _stretch(db, id)
            found = items.load(db, memories.derived_from(db, (one.id for one in stretch)))
        if summary is None or self.settings.config.llm_provider == "off":
            return
        said = [one.message for one in stretch]
        result = refinement.Refinement()
        if said and not self.settings.ignore().hides(summary.cwd, summary.session, summary.path):
            known = [one.text for one in found if one.type != "summary"]
            result = refinement.parse(self.llm.ask(refinement.question(said, known)), said)

        with self.database.changing:
            with self.database.read() as db:
                if _stretch(db, id) != stretch:  # changed or forgotten while the LLM was asked
                    return
            compared = [
                (stretch[at].id, self.extract.compare_all(stretch[at], [statement], "llm"))
                for at, statement in result.statements
            ]
            with self.database.write() as db:
                for source, by_uid in compared:
                    for uid, one in by_uid.items():
                        save(db, one, uid, source)
                memories.mark_refined(db, id)
                if result.summary:
                    put_summary(self.admission, db, summary.uid, stretch, result.summary, "llm")


def _stretch(db: Connection, summary: int) -> list[messages.Stored]:
    return [one for id in memories.sources_of(db, summary) if (one := messages.get(db, id))]
