"""What the check for files that have gone reads."""

from .database import Connection


def memories_per_project(db: Connection) -> dict[int, int]:
    query = (
        "SELECT scope, count(*) FROM items INDEXED BY items_that_are_memories WHERE source >= 2 "
        "GROUP BY scope HAVING scope IN (SELECT scope FROM folders)"
    )
    return dict(db.execute(query))


def memories_of(db: Connection, scope: int) -> list[tuple[int, str, float, str | None]]:
    """Each with when it was last said or edited, and its mark. A summary tells of the past."""
    query = (
        "SELECT id, text, max(last_said, changed), missing_file "
        "FROM items JOIN memories USING (id) "
        "WHERE scope = ? AND source >= 2 AND type != 'summary' AND status = 'active'"
    )
    return db.execute(query, [scope]).fetchall()


def folders_of(db: Connection, scope: int) -> list[tuple[str, str]]:
    """Each with the project's name."""
    query = (
        "SELECT name, path FROM folders JOIN scopes ON scopes.id = scope WHERE scope = ? "
        "ORDER BY length(path)"
    )
    return db.execute(query, [scope]).fetchall()
