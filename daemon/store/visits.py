"""The folders in which each conversation was heard."""

from .database import Connection, single


def note(db: Connection, session: str, folder: str, time: float) -> None:
    db.execute(
        "INSERT INTO visits VALUES (?1, ?2, ?3) "
        "ON CONFLICT (session, folder) DO UPDATE SET time = max(time, ?3)",
        [session, folder, time],
    )


def last_of(db: Connection, session: str) -> str | None:
    query = "SELECT folder FROM visits WHERE session = ? ORDER BY time DESC LIMIT 1"
    folder: str | None = single(db.execute(query, [session]))
    return folder


def last_from(db: Connection, folder: str, since: float, until: float) -> str | None:
    """Where the conversation is that spoke last, of those that have ever been in a folder."""
    query = (
        "SELECT folder FROM visits v WHERE time BETWEEN ? AND ? AND EXISTS "
        "(SELECT 1 FROM visits WHERE session = v.session AND folder = ?) ORDER BY time DESC LIMIT 1"
    )
    last: str | None = single(db.execute(query, [since, until, folder]))
    return last
