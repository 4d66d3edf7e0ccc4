"""What the store needs of the SQLite that Python came with."""

import sqlite3
from contextlib import closing

from ...client.errors import MemError

OLDEST = (3, 35)


def require_sqlite() -> str:
    """Its version, if it will do."""
    if sqlite3.sqlite_version_info < OLDEST:
        fault = f"is too old: {OLDEST[0]}.{OLDEST[1]} or later is needed"
    elif not _has_fts5():
        fault = "was built without FTS5"
    else:
        return sqlite3.sqlite_version
    remedy = "Install claude-mem with another Python, such as one from `uv python install`."
    raise MemError("storage", f"This Python's SQLite {sqlite3.sqlite_version} {fault}. {remedy}")


def _has_fts5() -> bool:
    with closing(sqlite3.connect(":memory:")) as db:
        return ("fts5",) in db.execute("PRAGMA module_list").fetchall()
