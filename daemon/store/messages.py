"""Messages and their passages."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...tasks.records import PASTED, Author, Message
from ...tasks.text.sentences import Span, passage_spans
from . import items, sessions
from .database import Connection, column, single

VERDICT_OF_LLM = 2  # of `refined`
UNSPOKEN = ("recap", "title", "commit")  # kinds that are no turn of the conversation
_TO_EXTRACT = "SELECT id FROM messages WHERE extracted < 1"
_OUT_OF_ORDER_SECONDS = 600
_UNSEARCHED = ("recap", "title")  # they only retell


class Stored(NamedTuple):
    id: int
    session: int
    scope: int
    turn: int
    extracted: bool
    refined: int
    message: Message

    @property
    def position(self) -> items.Position:
        return items.Position(self.scope, self.session, self.turn, self.message.time)


_SELECT = (
    "SELECT m.id, session, scope, turn, extracted = 1, refined, m.uid, role, text, time, kind, "
    "author FROM messages m JOIN sessions s ON s.id = session"
)


def _select(db: Connection, rest: str, parameters: list[Any]) -> Iterator[Stored]:
    for id, session, scope, turn, extracted, refined, *message in db.execute(
        f"{_SELECT} {rest}", parameters
    ):
        yield Stored(id, session, scope, turn, bool(extracted), refined, Message(*message))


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


def passages_of(db: Connection, message: int) -> list[int]:
    return column(db.execute("SELECT id FROM passages WHERE message = ? ORDER BY id", [message]))


def add(db: Connection, session: sessions.Stored, message: Message, turn: int | None = None) -> int:
    turn = _turn_of(db, session.id, message) if turn is None else turn
    said = [message.role, message.kind, message.author, message.time, message.text]
    id = db.execute(
        "INSERT INTO messages (session, uid, turn, role, kind, author, time, text) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [session.id, message.id, turn, *said],
    ).lastrowid
    assert id is not None
    _add_passages(db, Stored(id, session.id, session.scope, turn, False, 0, message), message.text)
    sessions.note_turn(db, session.id, turn, message.time)
    return id


def rewrite(db: Connection, stored: Stored, text: str) -> None:
    """Set its text and cut its passages. If neither changes, they keep their ids and vectors."""
    db.execute("UPDATE messages SET text = ? WHERE id = ?", [text, stored.id])
    query = "SELECT start, stop FROM passages JOIN items USING (id) WHERE message = ? ORDER BY id"
    spans = db.execute(query, [stored.id]).fetchall()
    if text != stored.message.text or spans != _spans(stored.message, text):
        db.execute("DELETE FROM passages WHERE message = ?", [stored.id])
        _add_passages(db, stored, text)
        sessions.note_turn(db, stored.session, stored.turn, stored.message.time)


def reread(db: Connection, id: int, author: Author) -> None:
    """It was read again with other words or another author, so it has to be extracted again."""
    query = "UPDATE messages SET author = ?, extracted = min(extracted, 0) WHERE id = ?"
    db.execute(query, [author, id])


def delete(db: Connection, stored: Stored) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", [stored.id])
    sessions.note_turn(db, stored.session, stored.turn, stored.message.time)


def to_split(db: Connection, limit: int) -> list[int]:
    query = "SELECT id FROM messages WHERE NOT split ORDER BY time DESC LIMIT ?"
    return column(db.execute(query, [limit]))


def set_split(db: Connection, id: int) -> None:
    db.execute("UPDATE messages SET split = 1 WHERE id = ?", [id])


def to_extract(db: Connection, since: float, limit: int) -> list[int]:
    query = f"{_TO_EXTRACT} AND extracted = 0 AND time >= ? ORDER BY time, id LIMIT ?"
    return column(db.execute(query, [since, limit]))


def last_time(db: Connection) -> float:
    """When the last one was said."""
    return single(db.execute("SELECT max(last_time) FROM sessions")) or 0.0


def to_extract_again(db: Connection, limit: int) -> list[int]:
    query = f"{_TO_EXTRACT} AND extracted = -1 ORDER BY time DESC, id DESC LIMIT ?"
    return column(db.execute(query, [limit]))


def was_read_by_older_code(db: Connection, id: int) -> bool:
    return bool(single(db.execute("SELECT extracted = -1 FROM messages WHERE id = ?", [id])))


def count_to_extract(db: Connection) -> int:
    return int(single(db.execute(f"SELECT count(*) FROM ({_TO_EXTRACT})")))


def set_extracted(db: Connection, id: int, extracted: bool = True) -> None:
    db.execute("UPDATE messages SET extracted = ? WHERE id = ?", [extracted, id])


def with_scripts(db: Connection) -> list[int]:
    """The conversations in which a script gave a prompt."""
    return column(db.execute("SELECT DISTINCT session FROM messages WHERE author = 'script'"))


def judge_again(db: Connection, id: int, by_llm: bool) -> None:
    """As history, which changes nothing that a person has touched."""
    query = "UPDATE messages SET extracted = -abs(extracted), refined = iif(?, 0, refined)"
    db.execute(f"{query} WHERE id = ?", [by_llm, id])


def _turn_of(db: Connection, session: int, message: Message) -> int:
    query = "SELECT turn, role, time FROM messages WHERE session = ? ORDER BY turn DESC LIMIT 1"
    turn, role, time = db.execute(query, [session]).fetchone() or (-1, "user", 0)
    if message.time < time - _OUT_OF_ORDER_SECONDS:  # older code passed it over
        query = "SELECT ifnull(max(turn), 0) FROM messages WHERE session = ? AND time <= ?"
        return int(single(db.execute(query, [session, message.time])))
    goes_on = role == message.role and (role == "assistant" or message.id.endswith(PASTED))
    return max(0, int(turn) + (not goes_on))


def _spans(message: Message, text: str) -> list[Span]:
    return [] if message.kind in _UNSEARCHED else passage_spans(text)


def _add_passages(db: Connection, stored: Stored, text: str) -> None:
    source = items.Source.USER if stored.message.role == "user" else items.Source.ASSISTANT
    for start, stop in _spans(stored.message, text):
        id = items.add(db, stored.position, source, text[start:stop], start)
        db.execute("INSERT INTO passages VALUES (?, ?, ?)", [id, stored.id, stop])
