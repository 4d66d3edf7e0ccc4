"""Scopes, and the folders that belong to each project."""

from . import meta
from .database import Connection, column, single
from .tombstones import BEGAN_IN

GLOBAL = 1
_TABLES_WITH_A_SCOPE = (
    "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c "
    "WHERE t.type = 'table' AND c.name = 'scope'"
)


def find(db: Connection, name: str) -> int | None:
    id: int | None = single(db.execute("SELECT id FROM scopes WHERE name = ?", [name]))
    return id


def ensure(db: Connection, name: str) -> int:
    if (id := find(db, name)) is None:
        id = int(single(db.execute("INSERT INTO scopes (name) VALUES (?) RETURNING id", [name])))
    return id


def ensure_current(db: Connection, name: str) -> int:
    """Also knows a project by a name that it has outgrown."""
    former = single(db.execute("SELECT scope FROM former_names WHERE name = ?", [name]))
    return find(db, name) or former or ensure(db, name)


def latest_name(db: Connection, name: str) -> str:
    """What the project is called that has this name, or had it."""
    former = single(db.execute("SELECT scope FROM former_names WHERE name = ?", [name]))
    return name_of(db, former) if former and not find(db, name) else name


def merged_into(db: Connection, name: str) -> str | None:
    query = (
        "SELECT s.name FROM former_names f JOIN scopes s ON id = scope WHERE f.name = ? AND merged"
    )
    into: str | None = single(db.execute(query, [name]))
    return into


def name_of(db: Connection, id: int) -> str:
    return str(single(db.execute("SELECT name FROM scopes WHERE id = ?", [id])))


def names_around(db: Connection, id: int, session: int | None) -> list[str]:
    """Every name under which something here can have been forgotten."""
    query = (
        "SELECT name FROM scopes WHERE id = ?1 UNION ALL SELECT name FROM former_names "
        "WHERE scope = ?1 UNION ALL SELECT 'session:' || uid FROM sessions WHERE id = ?2 "
        "UNION ALL SELECT ?3 || name FROM (SELECT id AS scope, name FROM scopes UNION ALL "
        "SELECT scope, name FROM former_names) WHERE scope != ?1 AND scope = (SELECT scope "
        "FROM sessions WHERE uid = (SELECT uid FROM sessions WHERE id = ?2) ORDER BY id LIMIT 1)"
    )
    return column(db.execute(query, [id, session, BEGAN_IN]))


def names_in_use(db: Connection) -> list[str]:
    return column(
        db.execute(
            "SELECT name FROM scopes WHERE EXISTS (SELECT 1 FROM items WHERE scope = scopes.id)"
        )
    )


def of_folder(db: Connection, path: str) -> str | None:
    query = "SELECT name FROM folders JOIN scopes ON id = scope WHERE path = ?"
    name: str | None = single(db.execute(query, [path]))
    return name


def assign_folder(db: Connection, path: str, name: str) -> None:
    db.execute("INSERT OR REPLACE INTO folders VALUES (?, ?)", [path, ensure(db, name)])


def holdings(db: Connection) -> list[tuple[str, int, int]]:
    """Each scope that holds something, with its numbers of conversations and memories."""
    return db.execute("""
        SELECT name, (SELECT count(DISTINCT uid) FROM sessions WHERE scope = c.id) AS sessions,
            (SELECT count(*) FROM items WHERE scope = c.id AND source >= 2) AS memories
        FROM scopes c WHERE sessions OR memories ORDER BY name
    """).fetchall()


def count_folders(db: Connection) -> int:
    return int(single(db.execute("SELECT count(*) FROM folders")))


def folders(db: Connection) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, path in db.execute("SELECT name, path FROM folders JOIN scopes ON id = scope"):
        found.setdefault(name, []).append(path)
    return found


def of_checkout(db: Connection, identity: str) -> tuple[str, str] | None:
    """The name that it last gave its project, and the one that the project has."""
    query = "SELECT c.name, s.name FROM checkouts c JOIN scopes s ON id = scope WHERE identity = ?"
    names: tuple[str, str] | None = db.execute(query, [identity]).fetchone()
    return names


def is_of_checkout(db: Connection, name: str) -> bool:
    return bool(single(db.execute("SELECT 1 FROM checkouts WHERE name = ?", [name])))


def assign_checkout(db: Connection, identity: str, own_name: str, name: str) -> None:
    query = "INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?)"
    db.execute(query, [identity, own_name, ensure(db, name)])


def merge(db: Connection, old_name: str, new_name: str) -> None:
    """At the user's word, so the old name leads to the new one from now on."""
    move(db, old_name, new_name)
    db.execute("UPDATE former_names SET merged = 1 WHERE name = ?", [old_name])


def move(db: Connection, old_name: str, new_name: str) -> None:
    """Rename a scope, or merge it into the one that has the new name."""
    old, new = find(db, old_name), find(db, new_name)
    if old is None:
        return
    db.execute("INSERT OR REPLACE INTO former_names (name, scope) VALUES (?, ?)", [old_name, old])
    if new is None:
        db.execute("UPDATE scopes SET name = ? WHERE id = ?", [new_name, old])
        return
    db.execute(
        "UPDATE keywords SET terms = replace(terms, ?, ?) "
        "WHERE rowid IN (SELECT id FROM items WHERE scope = ?)",
        [f"_{old} ", f"_{new} ", old],
    )
    db.execute(  # a choice in one may have been changed in the other
        "UPDATE memories SET compared = 0 WHERE status = 'active' AND type != 'summary' "
        "AND origin != 'work' AND id IN (SELECT id FROM items WHERE scope = ?)",
        [old],
    )
    for table in column(db.execute(_TABLES_WITH_A_SCOPE)):
        db.execute(f"UPDATE OR REPLACE {table} SET scope = ? WHERE scope = ?", [new, old])
    db.execute("DELETE FROM scopes WHERE id = ?", [old])
    meta.start_epoch(db)
