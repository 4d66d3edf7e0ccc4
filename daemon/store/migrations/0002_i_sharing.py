"""What a linked folder needs: which rows changed, the version of each, and the files seen."""

import sqlite3

TABLES = [
    # The keys of the rows that may have changed since they were last compared with `shared`.
    "CREATE TABLE touched (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE)",
    # As sharing.Version. It holds no text of a conversation.
    """CREATE TABLE shared (
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        priority INTEGER NOT NULL,
        life INTEGER NOT NULL,
        revisions TEXT NOT NULL,
        checksums TEXT NOT NULL,
        parcel INTEGER,
        origin INTEGER NOT NULL)""",
    "CREATE INDEX shared_by_parcel ON shared (parcel, priority)",
    # As sharing.Parcel.
    """CREATE TABLE parcels (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL UNIQUE,
        size INTEGER,
        entries INTEGER NOT NULL DEFAULT 0,
        host TEXT NOT NULL,
        time REAL NOT NULL,
        taken INTEGER NOT NULL DEFAULT 0,
        checked INTEGER NOT NULL DEFAULT -1)""",
]

_MESSAGE = "'message' || char(31) || uid || char(31) || {0}.uid FROM sessions"
_MEMORY = "'memory' || char(31) || uid FROM memories"
# Each table, with the columns whose change matters, and the key of a row that changed.
WATCHED = {
    "messages": (
        "session, turn, author, text, refined",
        f"{_MESSAGE} WHERE id = {{0}}.session",
    ),
    "actions": ("session, target, failed, excerpt", "'action' || char(31) || {0}.uid"),
    "memories": ("", "'memory' || char(31) || {0}.uid"),
    "sources": ("", f"{_MEMORY} WHERE id = {{0}}.memory"),
    "quotes": ("", f"{_MEMORY} WHERE id = {{0}}.memory"),
    "former_names": ("", "'project' || char(31) || {0}.name"),
}
_FORMER = (
    "'project' || char(31) || name FROM former_names WHERE (name = new.name OR scope = new.id)"
)
OTHERS = {
    "moved_memory": ("UPDATE OF scope, session, time ON items", f"{_MEMORY} WHERE id = new.id"),
    "renamed_scope": ("UPDATE OF name ON scopes", _FORMER),
    "reused_name": ("INSERT ON scopes", _FORMER),
}


def run(db: sqlite3.Connection) -> None:
    for statement in TABLES:
        db.execute(statement)
    triggers = dict(OTHERS)
    for table, (columns, key) in WATCHED.items():
        update = f"UPDATE OF {columns}" if columns else "UPDATE"
        triggers[f"added_to_{table}"] = f"INSERT ON {table}", key.format("new")
        triggers[f"changed_in_{table}"] = f"{update} ON {table}", key.format("new")
        triggers[f"deleted_from_{table}"] = f"DELETE ON {table}", key.format("old")
    for name, (event, key) in triggers.items():
        db.execute(
            f"CREATE TRIGGER share_{name} AFTER {event} "
            "WHEN (SELECT value FROM meta WHERE key = 'link') != '' BEGIN "
            f"INSERT INTO touched (key) SELECT {key} "
            "ON CONFLICT DO NOTHING; END"
        )
