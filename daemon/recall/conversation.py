"""The conversation that an injection is for."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from ...client.config import Config
from ..capture.ignore import Ignore
from ..capture.projects import UNASSIGNED
from ..store import injections, items, messages, recalling, scopes, sessions
from ..store.database import Connection
from ..store.items import Item, Memory
from .instructions import Instructions

LAST_TURNS, TURN_LENGTH = 4, 300
FILES_IN_PLAY = 40
SESSIONS_IN_ORDER = 100


@dataclass(frozen=True)
class Asker:
    """What a hook or a request says of the conversation."""

    project: str
    session: str | None
    branch: str | None
    client: str | None
    ignore: Ignore
    instructions: Instructions
    repeat: bool = False  # what it was given before may be given again


class Conversation:
    """The scopes that it sees, how far it has come, and what it has no need to be told."""

    def __init__(self, db: Connection, asker: Asker) -> None:
        self._asker, self._now, uid = asker, time.time(), asker.session
        names = [asker.project] * (asker.project != UNASSIGNED) + [f"session:{uid}"] * bool(uid)
        found = (scopes.find(db, name) for name in names)
        self.scopes = tuple(sorted({scopes.GLOBAL, *filter(None, found)}))
        self.session = own = sessions.find(db, uid) if uid else None
        self.branch = asker.branch or (own.branch if own else None)
        latest = recalling.latest_sessions(db, self.scopes, SESSIONS_IN_ORDER)
        self.others = [one for one in latest if not (own and one.id == own.id)]
        self.since = injections.window_start(db, uid) if uid else 0  # its last compaction
        self.prompts, self.replies = recalling.counts(db, own.id, self.since) if own else (0, 0)
        turns = messages.latest(db, own.id, LAST_TURNS) if own else []
        self.last_turns = "\n".join(one.message.text[:TURN_LENGTH] for one in turns)
        self.files = recalling.files_in_play(db, own.id, FILES_IN_PLAY) if own else []
        self._told = injections.occasions(db, uid, self.since) if uid and not asker.repeat else {}
        briefed = injections.briefed(db, uid, self.since) if uid else {}
        self._briefed = {id: text for id, text in briefed.items() if self._told.get(id) == "brief"}
        self._told_messages = {
            memory.message_id
            for memory in items.load_memories(db, list(self._told))
            if memory.type != "summary"
        }

    def may_see(self, item: Item) -> bool:
        return not self._asker.ignore.hides(item.cwd, item.session, item.path)

    def is_current(self, item: Item) -> bool:
        expires = item.expires if isinstance(item, Memory) else None
        return item.status == "active" and not (expires and expires <= self._now)

    def has_part_of(self, item: Item) -> bool:
        """The brief gave it, but not all of this text."""
        return item.id in self._briefed and item.text != self._briefed[item.id]

    def has_all_of(self, item: Item) -> bool:
        return item.text == self._briefed.get(item.id)

    def lacks(self, item: Item) -> bool:
        if isinstance(item, Memory):
            is_in_its_notes = (item.origin, self._asker.client) == ("notes", "claude-code")
            if item.id in self._told or is_in_its_notes:
                return False
        # The brief has room for only the start of a handoff.
        elif (item.id in self._told and item.id not in self._briefed) or (
            item.message_id in self._told_messages
        ):
            return False
        own = self.session
        if own is None or item.session_id is None or item.time < self.since:
            return True
        inherited = item.session_id == own.forked_from and item.time <= (own.forked_at or 0)
        return item.session != own.uid and not inherited

    def past(self, db: Connection, config: Config) -> Iterator[recalling.Past]:
        """The project's other conversations that a person held, the latest first."""
        return (one for one in self.others if counts_as_held(db, one.id, config))

    def has_instruction(self, item: Item) -> bool:
        """The project's instruction files say it already."""
        return isinstance(item, Memory) and not item.pinned and self._asker.instructions.say(item)


def counts_as_held(db: Connection, session: int, config: Config) -> bool:
    """By a person, or by a script if the user has said that those count."""
    return config.headless_counts or not recalling.is_headless(db, session)
