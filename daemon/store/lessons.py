"""How well rules and cures have stuck."""

from .database import Connection, column, single
from .items import Scopes, in_scopes


def cures(db: Connection, scopes: Scopes) -> list[int]:
    """The active ones, those of the most conversations first."""
    query = (
        "SELECT id FROM memories CROSS JOIN items USING (id) "
        "WHERE id IN (SELECT memory FROM cure_cases) AND status = 'active' "
        f"AND {in_scopes(scopes)} ORDER BY times_said DESC, last_said DESC"
    )
    return column(db.execute(query))


def needed_again(db: Connection, id: int) -> int:
    """How often, since it was first given, it was said again or its failure came again."""
    query = """
        SELECT (SELECT count(*) FROM cure_cases JOIN actions a ON a.id = failure
                WHERE memory = ?1 AND a.time > first)
            + (SELECT count(*) FROM sources JOIN messages g ON g.id = message
                WHERE memory = ?1 AND role = 'user' AND g.time > first)
        FROM (SELECT min(time) AS first FROM injections WHERE item = ?1)
    """
    return int(single(db.execute(query, [id])))
