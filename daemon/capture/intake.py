"""How messages get into the store, from a transcript, the API or an import."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...tasks.admit import admit, sanitize
from ...tasks.echo import without_echoes
from ...tasks.records import Compacted, Event, Message, Recalled, Session, TakenBack
from ..memories.saving import withdraw
from ..server.state import State
from ..store import entries, injections, messages, scopes, sessions
from ..store.database import Connection
from ..store.items import Place
from .projects import real_folder

ECHO_SOURCES = 60  # the latest injected items that a reply is compared with
_INJECTED_ID = re.compile(r"^- \[[^\]\n]{0,300} #(\d{1,18})\]", re.MULTILINE)


def admitted(state: State, db: Connection, text: str, place: Place) -> str | None:
    """What may be stored of a text: nothing private, forbidden, secret or forgotten."""
    clean = admit(text, state.config.forbidden_keywords)
    if clean and state.tombstones.count:
        names = scopes.names_around(db, place.scope, place.session)
        return state.tombstones.strip(clean, names, place.time) or None
    return clean


@contextmanager
def open_session(
    db: Connection, session: Session, project: str, path: str | None = None
) -> Iterator[sessions.Stored]:
    """The stored session, which is kept only if it ends up with a message."""
    clean = replace(session, id=sanitize(session.id), cwd=real_folder(session.cwd))
    stored = sessions.ensure(db, clean, scopes.ensure(db, project), path and sanitize(path))
    yield stored
    if not messages.latest(db, stored.id, 1):
        sessions.drop_empty(db, [stored.id])


def take_in(state: State, db: Connection, session: sessions.Stored, events: Iterable[Event]) -> int:
    """Apply a conversation's events, and return how many messages are new."""
    added = 0
    for event in events:
        match event:
            case Message():
                added += add_message(state, db, session, event) is not None
            case TakenBack(ids):
                for stored in (one for id in ids for one in messages.with_uid(db, sanitize(id))):
                    if stored.session == session.id:
                        withdraw(db, stored.id)
                        messages.delete(db, stored)
            case Recalled(text, time):
                new = {*map(int, _INJECTED_ID.findall(text))}
                new -= injections.since(db, session.uid, injections.window_start(db, session.uid))
                injections.add(db, session.uid, new, time, "transcript")
            case Compacted(time):
                injections.start_window(db, session.uid, time)
    return added


def add_message(
    state: State,
    db: Connection,
    session: sessions.Stored,
    message: Message,
    turn: int | None = None,
) -> int | None:
    """The id of the message if it is new. One that was read before may have been rewritten."""
    uid = sanitize(message.id)
    if state.tombstones.covers_message(uid):
        return None
    place = Place(session.scope, session.id, 0, message.time)
    if (text := admitted(state, db, message.text, place)) is None:
        return None
    namesakes = [one for one in messages.with_uid(db, uid) if one.scope == session.scope]
    for other in namesakes:
        if other.session != session.id and _is_copy(other.message, message, text):
            sessions.note_fork(db, session.id, other.session, message.time)
            return None
    if message.role == "assistant":
        given = entries.load(db, injections.latest(db, session.uid, message.time + 1, ECHO_SOURCES))
        if not (text := without_echoes(text, [entry.text for entry in given])):
            return None
    earlier = next((one for one in namesakes if one.session == session.id), None)
    if earlier is None:
        return messages.add(db, session, replace(message, id=uid, text=text), turn)
    if earlier.message.text != text:
        withdraw(db, earlier.id)
        messages.rewrite(db, earlier, text)
        messages.set_extracted(db, earlier.id, False)
    return None


def _is_copy(stored: Message, message: Message, text: str) -> bool:
    """Our copy of a reply may lack the sentences that only repeated an injection."""
    return stored.text == text or (
        stored.time == message.time and set(stored.text.split()) < set(text.split())
    )
