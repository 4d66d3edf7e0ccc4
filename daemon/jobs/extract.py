"""Find the memories in a message."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...tasks.extract import extract
from ...tasks.records import Message, Statement
from ..capture.admission import Admission
from ..capture.settings import Settings
from ..index.models import Models
from ..memories.deriving import derive
from ..memories.saving import Compared, Comparer, uid_for
from ..store import items, memories, messages, recalling, scopes, sessions
from ..store.database import Database

CONTEXT_MESSAGES = 6
LIVE_SECONDS = 600
LATEST_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class Extract:
    database: Database
    settings: Settings
    admission: Admission
    models: Models
    compare: Comparer

    def just_said(self, limit: int) -> list[int]:
        with self.database.read() as db:
            since = time.time() - LIVE_SECONDS
            return messages.to_extract(db, since, limit) if self.models.classifier else []

    def said_last(self, limit: int) -> list[int]:
        """In a backfill, the last week of the history."""
        with self.database.read() as db:
            since = min(messages.last_time(db), time.time()) - LATEST_SECONDS
            return messages.to_extract(db, since, limit) if self.models.classifier else []

    def due(self, limit: int) -> list[int]:
        """New messages in the order of their changes, then those that older code has read."""
        if self.models.classifier is None:
            return []
        with self.database.read() as db:
            return messages.to_extract(db, 0, limit) or messages.to_extract_again(db, limit)

    def run(self, id: int) -> None:
        with self.database.read() as db:
            stored, classifier = messages.get(db, id), self.models.classifier
            if stored is None or stored.extracted or classifier is None:
                return
            before = [one.message for one in messages.preceding(db, stored, CONTEXT_MESSAGES)]
            had_memories = bool(memories.derived_from(db, [id]))
            answers_script = stored.message.role != "user" and recalling.is_headless(
                db, stored.session
            )
        said, statements = stored.message, []
        counts = self.has_authority(replace(said, author="script") if answers_script else said)
        if counts and stored.refined < messages.VERDICT_OF_LLM:
            statements = extract(said, list(filter(self.has_authority, before)), classifier)
        found = self.compare_all(stored, statements, said.role)
        with self.database.write(bookkeeping=not (found or had_memories)) as db:
            if found or had_memories:
                derive(db, stored, found)
            messages.set_extracted(db, id)

    def has_authority(self, message: Message) -> bool:
        if message.author == "script" and not self.settings.config.headless_counts:
            return False
        return message.author != "other" and message.kind not in messages.UNSPOKEN

    def compare_all(
        self, source: messages.Stored, statements: Iterable[Statement], origin: str
    ) -> dict[str, Compared]:
        """Those of a message's statements that may be stored, by their uids."""
        found, said = {}, source.message
        for statement in statements:
            everywhere = statement.everywhere and said.role == "user"
            scope = scopes.GLOBAL if everywhere else source.scope
            position = items.Position(scope, source.session, source.turn, said.time)
            with self.database.read() as db:
                session = sessions.get(db, source.session)
                text = self.admission.of(db, statement.text, position)
            if session and text:
                uid = uid_for(session.uid, said.id, text)
                if not self.admission.tombstones.covers_memory(uid):
                    found[uid] = self.compare(replace(statement, text=text), position, origin)
        return found
