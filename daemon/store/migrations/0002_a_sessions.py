"""A conversation that moves has a row for each project, so its uid is no longer unique."""

import sqlite3

from . import rebuild

SESSIONS = """
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    scope INTEGER NOT NULL REFERENCES scopes,
    client TEXT NOT NULL,
    cwd TEXT,
    path TEXT,
    branch TEXT,
    last_time REAL NOT NULL DEFAULT 0,
    last_turn INTEGER NOT NULL DEFAULT 0,
    ended INTEGER NOT NULL DEFAULT 0,
    unsummarized_from INTEGER,  -- a turn; NULL when the summaries are up to date
    forked_from INTEGER,
    forked_at REAL
"""


def run(db: sqlite3.Connection) -> None:
    rebuild(db, "sessions", SESSIONS)
    db.execute("CREATE INDEX sessions_by_uid ON sessions (uid)")
