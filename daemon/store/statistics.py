"""Counts, for `status` and the viewer."""

from collections.abc import Sequence

from .database import Connection, as_list, column, single
from .items import Scopes, in_scopes
from .listing import NOT_IGNORED


def totals(db: Connection) -> dict[str, int]:
    counted = {"sessions": "DISTINCT uid", "messages": "*", "passages": "*", "memories": "*"}
    return {
        table: single(db.execute(f"SELECT count({what}) FROM {table}"))
        for table, what in counted.items()
    }


def files_to_capture(db: Connection) -> int:
    return int(single(db.execute("SELECT count(*) FROM files WHERE rank IS NOT NULL")))


def per_scope(db: Connection) -> list[tuple[int, str, int]]:
    """The id and name of each scope that holds something, with its number of sessions."""
    return db.execute("""
        SELECT id, name, (SELECT count(*) FROM sessions WHERE scope = c.id) AS sessions
        FROM scopes c WHERE sessions OR EXISTS (SELECT 1 FROM items WHERE scope = c.id)
        ORDER BY name
    """).fetchall()


def tags(db: Connection, scopes: Scopes, limit: int) -> list[tuple[str, int]]:
    return db.execute(
        "SELECT value, count(*) FROM memories JOIN items USING (id), json_each(tags) "
        f"WHERE tags != '[]' AND {in_scopes(scopes)} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
        [limit],
    ).fetchall()


def per_day(db: Connection, scopes: Scopes) -> list[tuple[str, int, int]]:
    """Each local day on which something was said, with its numbers of passages and memories."""
    return db.execute(
        "SELECT date(quarter * 900, 'unixepoch', 'localtime'), sum(passages), sum(memories) FROM ("
        "SELECT CAST(time / 900 AS INTEGER) AS quarter, sum(source < 2) AS passages, "
        f"sum(source >= 2) AS memories FROM items WHERE {in_scopes(scopes)} GROUP BY 1) GROUP BY 1"
    ).fetchall()


def most_recalled(
    db: Connection, scopes: Scopes, ignored: Sequence[int], limit: int
) -> list[tuple[int, int]]:
    """Memories, each with how often it was injected or asked for."""
    return db.execute(
        "SELECT id, access_count + (SELECT count(*) FROM injections WHERE item = m.id) AS times "
        f"FROM memories m JOIN items i USING (id) WHERE {in_scopes(scopes)} AND {NOT_IGNORED} "
        "AND (access_count OR id IN (SELECT item FROM injections)) ORDER BY times DESC LIMIT ?",
        [as_list(ignored), limit],
    ).fetchall()


def never_recalled(db: Connection, scopes: Scopes, ignored: Sequence[int], limit: int) -> list[int]:
    """Oldest first."""
    query = (
        f"SELECT id FROM items i JOIN memories USING (id) WHERE source >= 2 AND {NOT_IGNORED} "
        f"AND {in_scopes(scopes)} AND status = 'active' AND type != 'summary' AND NOT access_count "
        "AND id NOT IN (SELECT item FROM injections) ORDER BY time LIMIT ?"
    )
    return column(db.execute(query, [as_list(ignored), limit]))


def injections(db: Connection, scopes: Scopes, limit: int) -> list[tuple[str, float, str]]:
    """The session, time and occasion of the latest injections.

    One belongs to the scope of its conversation, and to those of its items.
    """
    return db.execute(
        "SELECT j.session, j.time, occasion FROM injections j CROSS JOIN items i ON i.id = item "
        "LEFT JOIN sessions s ON s.uid = j.session WHERE occasion != 'transcript' GROUP BY 2, 1, 3 "
        f"HAVING max({in_scopes(scopes, 'i.scope')} OR {in_scopes(scopes, 's.scope')}) "
        "ORDER BY 2 DESC, 1 DESC, 3 DESC LIMIT ?",
        [limit],
    ).fetchall()


def injected(
    db: Connection, session: str, time: float, occasion: str
) -> list[tuple[int, str | None, str | None]]:
    """Each item of one injection, with its text and reasons. Format 1 recorded neither."""
    return db.execute(
        "SELECT item, text, reasons FROM injections "
        "WHERE session = ? AND time = ? AND occasion = ? GROUP BY item ORDER BY min(id)",
        [session, time, occasion],
    ).fetchall()


def last_injection(db: Connection) -> float:
    return float(single(db.execute("SELECT max(time) FROM injections")) or 0)


def holds_anything(db: Connection, scopes: Scopes = None) -> bool:
    return bool(single(db.execute(f"SELECT 1 FROM items WHERE {in_scopes(scopes)} LIMIT 1")))
