"""Clean, redact and cut an old message as today's code would, newest first."""

from dataclasses import dataclass, replace

from ...tasks.clean import Prompt, split_prompt
from ...tasks.records import PASTED
from ...tasks.redact import redact
from ..memories.deriving import redact_again, scrub_if_secret, withdraw
from ..store import messages, sessions
from ..store.database import Connection, Database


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
            is_prompt = said.role == "user" and said.author != "other"
            text, pasted = split_prompt(said.text) if is_prompt else Prompt(said.text)
            scrub_if_secret(db, said.text)
            redact_again(db, id)
            if pasted:
                _keep_pasted(db, stored, redact(pasted))
            if text:
                messages.rewrite(db, stored, redact(text))
                messages.set_split(db, id)
            else:  # none of it was typed
                withdraw(db, id)
                messages.delete(db, stored)


def _keep_pasted(db: Connection, prompt: messages.Stored, text: str) -> None:
    pasted = replace(prompt.message, id=prompt.message.id + PASTED, text=text, author="other")
    is_kept = any(one.session == prompt.session for one in messages.with_uid(db, pasted.id))
    if not is_kept and (session := sessions.get(db, prompt.session)):
        messages.add(db, session, pasted, prompt.turn)
