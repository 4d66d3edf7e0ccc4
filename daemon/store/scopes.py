"""Scopes, and the folders that belong to each project."""

from . import meta
from .database import Connection, column, single

GLOBAL = 1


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


def name_of(db: Connection, id: int) -> str:
    return str(single(db.execute("SELECT name FROM scopes WHERE id = ?", [id])))


def names_around(db: Connection, id: int, session: int | None) -> list[str]:
    """Every name under which something here can have been forgotten."""
    query = (
        "SELECT name FROM scopes WHERE id = ?1 UNION ALL SELECT name FROM former_names "
        "WHERE scope = ?1 UNION ALL SELECT 'session:' || uid FROM sessions WHERE id = ?2"
    )
    return column(db.execute(query, [id, session]))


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


def move(db: Connection, old_name: str, new_name: str) -> None:
    """Rename a scope, or merge it into the one that has the new name."""
    old, new = find(db, old_name), find(db, new_name)
    if old is None:
        return
    db.execute("INSERT OR REPLACE INTO former_names VALUES (?, ?)", [old_name, old])
    if new is None:
        db.execute("UPDATE scopes SET name = ? WHERE id = ?", [new_name, old])
        return
    db.execute(
        "UPDATE keywords SET terms = replace(terms, ?, ?) "
        "WHERE rowid IN (SELECT id FROM items WHERE scope = ?)",
        [f"_{old} ", f"_{new} ", old],
    )
    for table in ("folders", "former_names", "sessions", "items", "vectors"):
        db.execute(f"UPDATE {table} SET scope = ? WHERE scope = ?", [new, old])
    db.execute("DELETE FROM scopes WHERE id = ?", [old])
    meta.start_epoch(db)
