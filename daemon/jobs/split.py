"""Clean, redact and cut an old message as today's code would, newest first."""

from dataclasses import dataclass

from ...tasks.clean import clean_prompt
from ...tasks.redact import redact
from ..memories.deriving import redact_again, withdraw
from ..store import messages
from ..store.database import Database


@dataclass(frozen=True)
class Split:
    database: Database

    def due(self, limit: int) -> list[int]:
        with self.database.read() as db:
            return messages.to_split(db, limit)

    def run(self, id: int) -> None:
        with self.database.write() as db:
            if (stored := messages.get(db, id)) is None:
                return
            said = stored.message
            text = clean_prompt(said.text) if said.role == "user" else said.text
            if not text:  # all of it was a client's wrapper
                withdraw(db, id)
                return messages.delete(db, stored)
            messages.rewrite(db, stored, redact(text))
            redact_again(db, id)
