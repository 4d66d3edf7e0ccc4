"""Apply a change of `headless_counts` to the headless runs that were captured before it."""

from dataclasses import dataclass

from ..capture.settings import Settings
from ..memories.deriving import LOCAL, withdraw
from ..store import items, memories, messages, meta, recalling
from ..store.database import Connection, Database

APPLIED = "headless counts"  # in meta


@dataclass(frozen=True)
class Recount:
    database: Database
    settings: Settings

    def due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return [] if meta.get(db, APPLIED, 0) == self.settings.config.headless_counts else [0]

    def run(self, _: int) -> None:
        counts = self.settings.config.headless_counts
        with self.database.write() as db:
            for session in messages.with_scripts(db):
                is_headless = recalling.is_headless(db, session)
                for one in list(messages.every(db, session=session)):
                    author = one.message.author
                    if author == "script" or (author == "assistant" and is_headless):
                        _start_over(db, one.id, counts)
            meta.put(db, APPLIED, counts)


def _start_over(db: Connection, message: int, counts: bool) -> None:
    """Once it counts, what was archived because it did not is made anew."""
    keep = [
        one.id
        for one in items.load_memories(db, memories.derived_from(db, [message]))
        if one.is_curated
        or one.type == "summary"
        or one.origin not in (*LOCAL, "llm")
        or (counts and one.status != "archived")
    ]
    withdraw(db, message, keep)
    messages.judge_again(db, message, by_llm=not counts)
