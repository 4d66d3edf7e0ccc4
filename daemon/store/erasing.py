"""Text that is neither a message's nor a memory's own, for erasure to look through."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .database import LIST, Connection, as_list, column

_ACTIONS = "SELECT a.id, scope, session, time, {} FROM actions a JOIN sessions s ON s.id = session"
_CASES = f"{_ACTIONS} JOIN cure_cases ON failure = a.id"
_MEMORIES = "SELECT id, scope, session, time, {} FROM memories JOIN items USING (id)"

# Each column, with the query that reads it and the statement that erases it in one row.
COLUMNS = {
    "actions.excerpt": (_ACTIONS.format("excerpt"), "UPDATE actions SET excerpt = '' WHERE id = ?"),
    "cure_cases.wrong": (_CASES.format("wrong"), "DELETE FROM cure_cases WHERE failure = ?"),
    "cure_cases.way": (_CASES.format("way"), "DELETE FROM cure_cases WHERE failure = ?"),
    **{
        f"memories.{name}": (
            _MEMORIES.format(name),
            f"UPDATE memories SET {name} = {none} WHERE id = ?",
        )
        for name, none in {"situation": "''", "former_text": "NULL", "missing_file": "NULL"}.items()
    },
    "injections.text": (
        "SELECT j.id, scope, i.session, i.time, text FROM injections j JOIN items i ON i.id = item",
        "UPDATE injections SET text = NULL WHERE id = ?",
    ),
    "sessions.branch": (
        "SELECT id, scope, id, last_time, branch FROM sessions",
        "UPDATE sessions SET branch = NULL WHERE id = ?",
    ),
}


class Cell(NamedTuple):
    column: str
    row: int
    scope: int
    session: int | None
    time: float
    text: str


def cells(db: Connection) -> Iterator[Cell]:
    for name, (query, _) in COLUMNS.items():
        yield from (Cell(name, *row) for row in db.execute(query) if row[-1])


def clear(db: Connection, cell: Cell) -> None:
    db.execute(COLUMNS[cell.column][1], [cell.row])


def clear_situations(db: Connection, sessions: Iterable[int]) -> None:
    db.execute(
        "UPDATE memories SET situation = '' "
        f"WHERE id IN (SELECT id FROM items WHERE session IN {LIST})",
        [as_list(sessions)],
    )


def clear_injected(db: Connection, sessions: Iterable[int]) -> None:
    """A summary or a handoff, as it was injected, may hold a piece of anything in its session."""
    db.execute(
        "UPDATE injections SET text = NULL "
        f"WHERE item IN (SELECT id FROM items WHERE session IN {LIST})",
        [as_list(sessions)],
    )


def clear_cursors(db: Connection, file: int | None = None) -> None:
    """A reader keeps the branch in its cursor. One that no session has any more was erased."""
    db.execute(
        "UPDATE files SET cursor = json_set(cursor, '$.reader.branch', NULL) "
        f"WHERE {'id = ?' if file else '? IS NULL'} AND json_extract(cursor, '$.reader.branch') "
        "NOT IN (SELECT branch FROM sessions WHERE branch NOT NULL) "
        "AND json_extract(cursor, '$.reader.branch') NOT NULL",
        [file],
    )


def drop_edges(db: Connection, messages: Iterable[int]) -> None:
    """They are digests of how these messages began and ended."""
    query = f"DELETE FROM edges WHERE NOT set_apart AND message IN {LIST}"
    db.execute(query, [as_list(messages)])


def actions(db: Connection) -> Iterator[tuple[str, Cell]]:
    """Each with its uid."""
    for *row, uid in db.execute(_ACTIONS.format("target, a.uid")):
        yield uid, Cell("actions.target", *row)


def delete_actions(db: Connection, uids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM actions WHERE uid IN {LIST}", [as_list(uids)])


def cured(db: Connection, cure: int) -> list[tuple[int, str]]:
    """The failures on which a cure worked, each with the command that did."""
    query = "SELECT failure, way FROM cure_cases WHERE memory = ? AND worked"
    return db.execute(query, [cure]).fetchall()


def memories_of_session(db: Connection, session: int) -> list[int]:
    """Those that were said in it, and that no message is the source of any more."""
    query = "SELECT id FROM items JOIN memories USING (id) WHERE session = ? AND message IS NULL"
    return column(db.execute(query, [session]))


def quoting(db: Connection, messages: Iterable[int]) -> list[int]:
    query = f"SELECT DISTINCT memory FROM quotes WHERE message IN {LIST}"
    return column(db.execute(query, [as_list(messages)]))


def drop_quote(db: Connection, memory: int, message: int, text: str) -> None:
    query = "DELETE FROM quotes WHERE memory = ? AND message = ? AND text = ?"
    db.execute(query, [memory, message, text])
