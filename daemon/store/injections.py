"""What each conversation was given, and since when it can still see it."""

from collections.abc import Iterable

from .database import LIST, Connection, as_list, column, single


def add(db: Connection, session: str, ids: Iterable[int], time: float, occasion: str) -> None:
    db.execute(
        "INSERT INTO injections (session, item, time, occasion) "
        f"SELECT ?, id, ?, ? FROM items WHERE id IN {LIST}",
        [session, time, occasion, as_list(ids)],
    )


def since(db: Connection, session: str, time: float) -> set[int]:
    query = "SELECT item FROM injections WHERE session = ? AND time >= ?"
    return set(column(db.execute(query, [session, time])))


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
