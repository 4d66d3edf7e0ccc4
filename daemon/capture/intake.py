"""How messages get into the store, from a transcript, the API or an import."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...tasks.admit import sanitize
from ...tasks.echo import without_echoes
from ...tasks.records import (
    Action,
    Compacted,
    Event,
    Message,
    Outcome,
    Recalled,
    Session,
    TakenBack,
)
from ..memories.deriving import scrub_if_secret, withdraw
from ..store import actions, injections, items, messages, scopes, sessions
from ..store.database import Connection
from .admission import Admission
from .erased import without_erased
from .projects import real_folder
from .templates import TEMPLATE, note_template, retype, without_template
from .work import add_action, add_outcome

ECHO_SOURCES = 60  # the latest injected items that a reply is compared with
_INJECTED_ID = re.compile(r"^- \[(?:[^\]\n]{0,300} )?#(\d{1,18})\]", re.MULTILINE)


@contextmanager
def open_session(
    db: Connection, session: Session, project: str, path: str | None = None
) -> Iterator[sessions.Stored]:
    """The conversation's part in a project, which is kept only if it ends up with a message."""
    clean = replace(session, id=sanitize(session.id), cwd=real_folder(session.cwd))
    stored = sessions.ensure(db, clean, scopes.ensure(db, project), path and sanitize(path))
    yield stored
    if not messages.latest(db, stored.id, 1):
        sessions.drop_empty(db, [stored.id])


def take_in(
    admission: Admission, db: Connection, session: sessions.Stored, events: Iterable[Event]
) -> int:
    """Apply a conversation's events, and return how many messages are new."""
    added = 0
    for event in without_erased(admission.tombstones, db, session, events):
        match event:
            case Message():
                added += add_message(admission, db, session, event) is not None
            case Action():
                add_action(admission, db, session, event)
            case Outcome():
                add_outcome(admission, db, session, event)
            case TakenBack(ids):
                take_back(db, session.uid, ids)
            case Recalled(text, time):
                since = injections.window_start(db, session.uid)
                told = injections.occasions(db, session.uid, since)
                new = {*map(int, _INJECTED_ID.findall(text))} - told.keys()
                injections.add(db, session.uid, new, time, "transcript")
            case Compacted(time):
                injections.start_window(db, session.uid, time)
    return added


def add_message(
    admission: Admission,
    db: Connection,
    session: sessions.Stored,
    message: Message,
    turn: int | None = None,
) -> int | None:
    """The id of the message if it is new. One that was read before may have been rewritten."""
    uid = sanitize(message.id)
    if admission.tombstones.covers_message(uid):
        return None
    position = items.Position(session.scope, session.id, 0, message.time)
    if (text := admission.of(db, message.text, position)) is None:
        return None
    is_reply = message.role == "assistant" and message.author != "other"
    author = "assistant" if is_reply else message.author
    message = Message(uid, message.role, text, message.time, message.kind, author)
    # What a program records is all its user's, and an export has been through this already.
    prompt = without_template(db, message) if session.client != "api" and turn is None else None
    message = prompt.message if prompt else message
    namesakes = [one for one in messages.with_uid(db, uid) if one.scope == session.scope]
    for other in namesakes:
        if other.session != session.id and _is_copy(other.message, message):
            sessions.note_fork(db, session.id, other.session, message.time)
            return None
    if message.role == "assistant" and (
        given := injections.latest(db, session.uid, message.time + 1, ECHO_SOURCES)
    ):
        if not (text := without_echoes(text, [item.text for item in items.load(db, given)])):
            return None
        message = replace(message, text=text)
    earlier = next((one for one in namesakes if one.session == session.id), None)
    if earlier is None:
        id = messages.add(db, session, message, turn)
    else:
        id = earlier.id
        if earlier.message.text != message.text:
            scrub_if_secret(db, earlier.message.text)
        if prompt and prompt.template:
            retype(db, earlier, message)
        elif (earlier.message.text, earlier.message.author) != (message.text, message.author):
            messages.rewrite(db, earlier, message.text)
            messages.reread(db, id, message.author)
    if prompt:
        note_template(db, id, prompt)
    return None if earlier else id


def take_back(db: Connection, session: str, ids: Iterable[str]) -> None:
    uids = [sanitize(id) + end for id in ids for end in ("", TEMPLATE)]
    parts = {part.id for part in sessions.parts(db, session)}
    for stored in (one for uid in uids for one in messages.with_uid(db, uid)):
        if stored.session in parts:
            withdraw(db, stored.id)
            messages.delete(db, stored)
    for part in parts:
        actions.delete(db, part, uids)


def _is_copy(stored: Message, message: Message) -> bool:
    """Our copy of a reply may lack the sentences that only repeated an injection."""
    return stored.text == message.text or (
        stored.time == message.time and set(stored.text.split()) < set(message.text.split())
    )
