"""Who an injection is for."""

import time

from ..capture.ignore import Ignore
from ..capture.projects import UNASSIGNED
from ..store import injections, items, scopes, sessions
from ..store.database import Connection
from ..store.items import Item


class Conversation:
    """A conversation: the scopes that it sees, and what it has no need to be told."""

    def __init__(
        self, db: Connection, project: str, session: str | None, ignore: Ignore, repeat: bool
    ) -> None:
        names = [project] * (project != UNASSIGNED) + [f"session:{session}"] * bool(session)
        found = (scopes.find(db, name) for name in names)
        self.scopes = tuple(sorted({scopes.GLOBAL, *filter(None, found)}))
        self.session = sessions.find(db, session) if session else None
        self._window = injections.window_start(db, session) if session else 0
        self.is_under_way = bool(self.session and self.session.last_turn)
        self._given = (
            injections.since(db, session, self._window) if session and not repeat else set()
        )
        self._given_messages = {
            item.message_id
            for item in items.load(db, list(self._given))
            if item.memory and item.type != "summary"
        }
        self._ignore, self._now = ignore, time.time()

    @property
    def window(self) -> tuple[int, float] | None:
        """The stored session, and the time from which it still sees its own turns."""
        return (self.session.id, self._window) if self.session else None

    def may_see(self, item: Item) -> bool:
        return not self._ignore.hides(item.cwd, item.session, item.path)

    def is_current(self, item: Item) -> bool:
        expires = item.memory and item.memory.expires
        return item.status == "active" and not (expires and expires <= self._now)

    def lacks(self, item: Item) -> bool:
        if item.id in self._given or (not item.memory and item.message_id in self._given_messages):
            return False
        own = self.session
        if own is None or item.session_id is None or item.time < self._window:
            return True
        inherited = item.session_id == own.forked_from and item.time <= (own.forked_at or 0)
        return item.session_id != own.id and not inherited
