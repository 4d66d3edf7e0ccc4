"""What each conversation was given, and since when it can still see it."""

from collections.abc import Iterable

from .database import LIST, Connection, as_list, column, single


def add(db: Connection, session: str, ids: Iterable[int], time: float, occasion: str) -> None:
    db.execute(
        "INSERT INTO injections (session, item, time, occasion) "
        f"SELECT ?, id, ?, ? FROM items WHERE id IN {LIST}",
        [session, time, occasion, as_list(ids)],
    )


def add_given(
    db: Connection,
    session: str,
    time: float,
    occasion: str,
    given: Iterable[tuple[int, str, str | None]],
) -> None:
    """Each is an item's id, its text as given, and the reasons."""
    db.executemany(
        "INSERT INTO injections (session, time, occasion, item, text, reasons) "
        "SELECT ?, ?, ?, id, ?, ? FROM items WHERE id = ?",
        [(session, time, occasion, text, reasons, id) for id, text, reasons in given],
    )


def drop(db: Connection, session: str, time: float) -> None:
    db.execute("DELETE FROM injections WHERE session = ? AND time = ?", [session, time])


def occasions(db: Connection, session: str, since: float) -> dict[int, str]:
    """For each item, on which occasion it was last given."""
    query = "SELECT item, occasion FROM injections WHERE session = ? AND time >= ? ORDER BY time"
    return dict(db.execute(query, [session, since]))


def briefed(db: Connection, session: str, since: float) -> dict[int, str]:
    """The texts that the brief gave, which may have been cut."""
    query = (
        "SELECT item, coalesce(text, '') FROM injections "
        "WHERE session = ? AND time >= ? AND occasion = 'brief'"
    )
    return dict(db.execute(query, [session, since]))


def times_given(db: Connection, id: int) -> int:
    query = "SELECT count(DISTINCT session) FROM injections WHERE item = ?"
    return int(single(db.execute(query, [id])))


def latest(db: Connection, session: str, before: float, limit: int) -> list[int]:
    query = "SELECT item FROM injections WHERE session = ? AND time <= ? ORDER BY time DESC LIMIT ?"
    return column(db.execute(query, [session, before, limit]))


def window_start(db: Connection, session: str) -> float:
    return single(db.execute("SELECT start FROM windows WHERE session = ?", [session])) or 0.0


def start_window(db: Connection, session: str, time: float) -> None:
    db.execute(
        "INSERT INTO windows VALUES (?1, ?2) ON CONFLICT DO UPDATE SET start = max(start, ?2)",
        [session, time],
    )


def drop_before(db: Connection, time: float) -> None:
    db.execute("DELETE FROM injections WHERE time < ?", [time])


def drop_session(db: Connection, session: str) -> None:
    for table in ("injections", "windows"):
        db.execute(f"DELETE FROM {table} WHERE session = ?", [session])
