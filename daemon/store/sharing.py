"""What this machine knows of a linked folder: the version of each row, and the files it has seen.

A key is a kind and the ids that every machine knows the row by. Triggers note the keys of the rows
that change, so no other code has to know of the link.
"""

import json
from collections.abc import Iterable, Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import Any, NamedTuple

from . import meta
from .database import LIST, Connection, as_list, column, single
from .tombstones import Forgotten

SEPARATOR = "\x1f"
NOWHERE = 0  # in place of a parcel, for what is not ours to send
TOMBSTONES_TOUCHED = "tombstones touched"  # in meta: how many of their file's
_FIRST = ("project", "forgotten")  # the kinds that others need before the rest

Revision = tuple[int, int]  # milliseconds and a checksum


class Origin(IntEnum):
    HERE = 0
    ELSEWHERE = 1
    JUST_ARRIVED = 2  # a memory that has yet to be compared with those made here


class Version(NamedTuple):
    """The state of a row that the machines agree on, as far as this one knows."""

    life: int = 0  # odd while the row exists; 0 if it was never stored here
    revisions: Mapping[str, Revision] = MappingProxyType({})
    checksums: Mapping[str, int] = MappingProxyType({})  # of our row, when it was last looked at
    parcel: int | None = None  # one that holds this state; None if it has yet to be sent
    origin: Origin = Origin.HERE


class Parcel(NamedTuple):
    id: int
    path: str  # within the folder
    size: int | None  # None while we write it
    entries: int  # known of those that we wrote
    host: str
    time: float
    taken: bool  # all that it holds has been merged
    checked: int  # the number of erasures that it is known to be clean of


def key_of(kind: str, *ids: str) -> str:
    return SEPARATOR.join([kind, *ids])


def start_over(db: Connection, terms: str) -> None:
    """Look at every row and read every parcel again. The versions stay."""
    meta.put(db, meta.LINK, terms)
    meta.put(db, TOMBSTONES_TOUCHED, 0)
    for keys in (
        "'project' || ?1 || name FROM former_names ORDER BY name",
        "'message' || ?1 || s.uid || ?1 || m.uid FROM messages m "
        "CROSS JOIN sessions s ON s.id = session ORDER BY m.id",
        "'action' || ?1 || uid FROM actions ORDER BY id",
        "'memory' || ?1 || uid FROM memories ORDER BY id",
        "key FROM shared WHERE ?1 NOT NULL",
    ):
        db.execute(f"INSERT OR IGNORE INTO touched (key) SELECT {keys}", [SEPARATOR])
    db.execute("UPDATE shared SET parcel = NULL")
    db.execute("UPDATE parcels SET taken = 0")


def stop(db: Connection) -> None:
    """The parcels stay known, or a later link would take our own for another machine's."""
    meta.put(db, meta.LINK, "")
    db.execute("DELETE FROM touched")


def touch(db: Connection, keys: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO touched (key) VALUES (?)", [(key,) for key in keys])


def touch_scope(db: Connection, scope: int) -> None:
    db.execute("UPDATE items SET scope = scope WHERE scope = ? AND source >= 2", [scope])
    for table in ("messages", "actions"):
        parts = "SELECT id FROM sessions WHERE scope = ?"
        db.execute(f"UPDATE {table} SET session = session WHERE session IN ({parts})", [scope])


def touched(db: Connection, limit: int) -> list[str]:
    return column(db.execute("SELECT key FROM touched ORDER BY id LIMIT ?", [limit]))


def untouch(db: Connection, key: str) -> bool:
    """Whether it was touched."""
    return db.execute("DELETE FROM touched WHERE key = ?", [key]).rowcount > 0


def unsent(db: Connection, limit: int) -> list[str]:
    query = "SELECT key FROM shared WHERE parcel IS NULL ORDER BY priority, id LIMIT ?"
    return column(db.execute(query, [limit]))


def version(db: Connection, key: str) -> Version | None:
    query = "SELECT life, revisions, checksums, parcel, origin FROM shared WHERE key = ?"
    if (row := db.execute(query, [key]).fetchone()) is None:
        return None
    life, revisions, checksums, parcel, origin = row
    pairs = {group: (time, checksum) for group, (time, checksum) in json.loads(revisions).items()}
    return Version(life, pairs, json.loads(checksums), parcel, Origin(origin))


def origin_of(db: Connection, key: str) -> Origin:
    return Origin(single(db.execute("SELECT origin FROM shared WHERE key = ?", [key])) or 0)


def put(db: Connection, key: str, new: Version) -> None:
    values = [new.life, _json(new.revisions), _json(new.checksums), new.parcel, new.origin]
    db.execute(
        "INSERT INTO shared (key, priority, life, revisions, checksums, parcel, origin) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE "
        "SET (life, revisions, checksums, parcel, origin) = (?3, ?4, ?5, ?6, ?7)",
        [key, not key.startswith(_FIRST), *values],
    )


def drop(db: Connection, key: str) -> None:
    db.execute("DELETE FROM shared WHERE key = ?", [key])


def is_forgotten(forgotten: Forgotten, key: str) -> bool:
    kind, *ids = key.split(SEPARATOR)
    if kind == "memory":
        return forgotten.covers_memory(ids[-1])
    return kind in ("message", "action") and forgotten.covers_message(ids[-1])


def drop_forgotten(db: Connection, forgotten: Forgotten) -> None:
    """Their ids and checksums go too, whether a folder is linked now or not."""
    for table in ("shared", "touched"):
        keys = column(db.execute(f"SELECT key FROM {table}"))
        gone = (key for key in keys if is_forgotten(forgotten, key))
        db.execute(f"DELETE FROM {table} WHERE key IN {LIST}", [as_list(gone)])


def set_compared(db: Connection, key: str) -> None:
    db.execute("UPDATE shared SET origin = min(origin, 1) WHERE key = ?", [key])


def set_parcel(db: Connection, keys: Iterable[str], parcel: int) -> None:
    db.execute(f"UPDATE shared SET parcel = ? WHERE key IN {LIST}", [parcel, as_list(keys)])


def parcels(db: Connection) -> dict[str, Parcel]:
    rows = db.execute(f"SELECT {', '.join(Parcel._fields)} FROM parcels")
    return {row[1]: Parcel(*row) for row in rows}


def add_parcel(db: Connection, path: str, size: int | None, host: str, time: float) -> int:
    query = (
        "INSERT INTO parcels (path, size, host, time) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET size = ?2 RETURNING id"
    )
    return int(single(db.execute(query, [path, size, host, time])))


def update_parcel(db: Connection, id: int, **columns: Any) -> None:
    settings = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE parcels SET {settings} WHERE id = ?", [*columns.values(), id])


def is_needed(db: Connection, parcel: int) -> bool:
    return bool(single(db.execute("SELECT 1 FROM shared WHERE parcel = ? LIMIT 1", [parcel])))


def drop_parcel(db: Connection, id: int) -> None:
    """What only it held has to be sent again."""
    db.execute("UPDATE shared SET parcel = NULL WHERE parcel = ?", [id])
    db.execute("DELETE FROM parcels WHERE id = ?", [id])


def former_name(db: Connection, name: str) -> tuple[str, bool] | None:
    """What the name leads to, and whether the user merged the two."""
    query = (
        "SELECT iif(f.name IN (SELECT name FROM scopes), f.name, s.name), merged "
        "FROM former_names f JOIN scopes s ON id = scope WHERE f.name = ?"
    )
    found: tuple[str, bool] | None = db.execute(query, [name]).fetchone()
    return found


def set_former_name(db: Connection, name: str, scope: int, merged: bool) -> None:
    query = "INSERT OR REPLACE INTO former_names (name, scope, merged) VALUES (?, ?, ?)"
    db.execute(query, [name, scope, merged])


def _json(value: Mapping[str, object]) -> str:
    return json.dumps(dict(value), separators=(",", ":"))
