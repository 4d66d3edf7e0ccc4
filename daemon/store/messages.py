"""Messages and their passages."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...tasks.records import Message
from ...tasks.text.sentences import passage_spans
from . import items, sessions
from .database import Connection, column, single


class Stored(NamedTuple):
    id: int
    session: int
    scope: int
    turn: int
    extracted: bool
    message: Message


_SELECT = (
    "SELECT m.id, session, scope, turn, extracted, m.uid, role, text, time, kind "
    "FROM messages m JOIN sessions s ON s.id = session"
)


def _select(db: Connection, rest: str, parameters: list[Any]) -> Iterator[Stored]:
    for id, session, scope, turn, extracted, *message in db.execute(
        f"{_SELECT} {rest}", parameters
    ):
        yield Stored(id, session, scope, turn, bool(extracted), Message(*message))


def get(db: Connection, id: int) -> Stored | None:
    return next(_select(db, "WHERE m.id = ?", [id]), None)


def with_uid(db: Connection, uid: str) -> list[Stored]:
    return list(_select(db, "WHERE m.uid = ?", [uid]))


def every(
    db: Connection, *, scope: int | None = None, session: int | None = None
) -> Iterator[Stored]:
    if session is not None:
        return _select(db, "WHERE session = ?", [session])
    return _select(db, "WHERE scope = ?", [scope]) if scope is not None else _select(db, "", [])


def after(db: Connection, id: int, limit: int) -> list[Stored]:
    return list(_select(db, "WHERE m.id > ? ORDER BY m.id LIMIT ?", [id, limit]))


def in_turns(db: Connection, session: int, first: int, last: int) -> list[Stored]:
    rest = "WHERE session = ? AND turn BETWEEN ? AND ? ORDER BY turn, m.id"
    return list(_select(db, rest, [session, first, last]))


def preceding(db: Connection, stored: Stored, count: int) -> list[Stored]:
    rest = "WHERE session = ? AND (turn, m.id) < (?, ?) ORDER BY turn DESC, m.id DESC LIMIT ?"
    return list(_select(db, rest, [stored.session, stored.turn, stored.id, count]))[::-1]


def following(db: Connection, stored: Stored, count: int) -> list[Stored]:
    rest = "WHERE session = ? AND (turn, m.id) > (?, ?) ORDER BY turn, m.id LIMIT ?"
    return list(_select(db, rest, [stored.session, stored.turn, stored.id, count]))


def latest(db: Connection, session: int, count: int) -> list[Stored]:
    rest = "WHERE session = ? ORDER BY turn DESC, m.id DESC LIMIT ?"
    return list(_select(db, rest, [session, count]))[::-1]


def add(db: Connection, session: sessions.Stored, message: Message, turn: int | None = None) -> int:
    if turn is None:
        query = "SELECT turn, role FROM messages WHERE session = ? ORDER BY turn DESC LIMIT 1"
        turn, role = db.execute(query, [session.id]).fetchone() or (-1, "user")
        turn += not role == message.role == "assistant"
    id = db.execute(
        "INSERT INTO messages (session, uid, turn, role, kind, time, text) VALUES (?,?,?,?,?,?,?)",
        [session.id, message.id, turn, message.role, message.kind, message.time, message.text],
    ).lastrowid
    assert id is not None
    _add_passages(db, Stored(id, session.id, session.scope, turn, False, message), message.text)
    sessions.note_turn(db, session.id, turn, message.time)
    return id


def rewrite(db: Connection, stored: Stored, text: str) -> None:
    db.execute("UPDATE messages SET text = ? WHERE id = ?", [text, stored.id])
    db.execute("DELETE FROM passages WHERE message = ?", [stored.id])
    _add_passages(db, stored, text)
    sessions.note_turn(db, stored.session, stored.turn, stored.message.time)


def delete(db: Connection, stored: Stored) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", [stored.id])
    sessions.note_turn(db, stored.session, stored.turn, stored.message.time)


def to_extract(db: Connection, since: float, limit: int) -> list[int]:
    query = "SELECT id FROM messages WHERE NOT extracted AND time >= ? ORDER BY time, id LIMIT ?"
    return column(db.execute(query, [since, limit]))


def count_to_extract(db: Connection) -> int:
    return int(single(db.execute("SELECT count(*) FROM messages WHERE NOT extracted")))


def set_extracted(db: Connection, id: int, extracted: bool = True) -> None:
    db.execute("UPDATE messages SET extracted = ? WHERE id = ?", [extracted, id])


def _add_passages(db: Connection, stored: Stored, text: str) -> None:
    source = items.Source.USER if stored.message.role == "user" else items.Source.ASSISTANT
    place = items.Place(stored.scope, stored.session, stored.turn, stored.message.time)
    for start, stop in passage_spans(text):
        id = items.add(db, place, source, text[start:stop], start)
        db.execute("INSERT INTO passages VALUES (?, ?, ?)", [id, stored.id, stop])
