"""How long prompts begin and end, as digests."""

from collections.abc import Iterable

from .database import LIST, Connection, as_list, column


def add(db: Connection, message: int, prompt: int, digests: Iterable[int]) -> None:
    query = "INSERT OR IGNORE INTO edges (digest, message, prompt) VALUES (?, ?, ?)"
    db.executemany(query, [(digest, message, prompt) for digest in digests])


def shared(db: Connection, digests: Iterable[int], prompt: int, others: int) -> set[int]:
    """Those that at least so many other prompts have."""
    query = (
        f"SELECT digest FROM edges WHERE digest IN {LIST} "
        "GROUP BY digest HAVING max(set_apart) OR count(DISTINCT nullif(prompt, ?)) >= ?"
    )
    return set(column(db.execute(query, [as_list(digests), prompt, others])))


def set_apart(db: Connection, digests: Iterable[int]) -> list[int]:
    """Mark them as a template's, and return the messages that still hold their words."""
    query = (
        f"UPDATE edges SET set_apart = 1 WHERE digest IN {LIST} AND NOT set_apart RETURNING message"
    )
    return sorted(set(column(db.execute(query, [as_list(digests)]))))
