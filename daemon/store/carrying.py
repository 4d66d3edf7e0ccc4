"""What an export, an import and a linked folder read and write, beside the usual rows."""

from collections.abc import Iterable
from typing import Any

from ...tasks.records import Message
from .database import LIST, Connection, as_list, single

_ACTION_FIELDS = (
    "id",
    "session",
    "scope",
    "kind",
    "time",
    "target",
    "failed",
    "excerpt",
    "follows",
)
_MARKS = {
    "passages": f"UPDATE messages SET split = 0 WHERE id IN {LIST}",
    "memories": f"UPDATE messages SET extracted = -1 WHERE extracted AND id IN {LIST}",
    "summaries": "UPDATE sessions SET unsummarized_from = 0 "
    f"WHERE id IN (SELECT session FROM messages WHERE id IN {LIST})",
}
DERIVED = tuple(_MARKS)


def actions_after(db: Connection, id: int, limit: int) -> list[tuple[int, int, dict[str, Any]]]:
    """Each with its id and its session's."""
    rows = db.execute(
        "SELECT a.id, s.id, a.uid, s.uid, c.name, kind, time, target, failed, excerpt, "
        "(SELECT uid FROM messages WHERE session = s.id AND id <= follows ORDER BY -id LIMIT 1) "
        "FROM actions a JOIN sessions s ON s.id = a.session JOIN scopes c ON c.id = s.scope "
        "WHERE a.id > ? ORDER BY a.id LIMIT ?",
        [id, limit],
    )
    return [(id, of, dict(zip(_ACTION_FIELDS, row, strict=True))) for id, of, *row in rows]


def action_before(db: Connection, session: int, id: int) -> str | None:
    query = "SELECT uid FROM actions WHERE session = ? AND id < ? ORDER BY id DESC LIMIT 1"
    uid: str | None = single(db.execute(query, [session, id]))
    return uid


def set_action(
    db: Connection,
    uid: str,
    session: int,
    target: str,
    failed: bool | None,
    excerpt: str,
    follows: int,
) -> None:
    db.execute(
        "UPDATE actions SET (session, target, failed, excerpt, follows) = (?, ?, ?, ?, ?) "
        "WHERE uid = ?",
        [session, target, failed, excerpt, follows, uid],
    )


def set_message(db: Connection, id: int, turn: int, said: Message) -> None:
    """All but its text."""
    query = "UPDATE messages SET turn = ?, role = ?, kind = ?, author = ?, time = ? WHERE id = ?"
    db.execute(query, [turn, said.role, said.kind, said.author, said.time, id])
    passages = "SELECT id FROM passages WHERE message = ?"
    db.execute(
        f"UPDATE items SET turn = ?, time = ? WHERE id IN ({passages})", [turn, said.time, id]
    )


def clear_sources(db: Connection, memory: int, keep: Iterable[int]) -> None:
    """With the quotes, but for those from these messages."""
    listed = as_list(keep)
    for table in ("sources", "quotes"):
        query = f"DELETE FROM {table} WHERE memory = ? AND message NOT IN {LIST}"
        db.execute(query, [memory, listed])


def set_refined(db: Connection, message: int, refined: int) -> None:
    db.execute("UPDATE messages SET refined = max(refined, ?) WHERE id = ?", [refined, message])


def quotes(db: Connection, memory: int) -> list[tuple[str, str, str]]:
    """Each after the uids of its session and its message."""
    return db.execute(
        "SELECT s.uid, g.uid, q.text FROM quotes q JOIN messages g ON g.id = message "
        "JOIN sessions s ON s.id = g.session WHERE memory = ? ORDER BY g.id, q.text",
        [memory],
    ).fetchall()


def former_successor(db: Connection, memory: int) -> str | None:
    query = "SELECT n.uid FROM memories m JOIN memories n ON n.id = m.once_superseded_by "
    uid: str | None = single(db.execute(f"{query} WHERE m.id = ?", [memory]))
    return uid


def derive_again(db: Connection, kind: str, messages: Iterable[int]) -> None:
    db.execute(_MARKS[kind], [as_list(messages)])
