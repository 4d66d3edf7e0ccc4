"""Bringing a store up to this release's format.

A step is a file NNNN_name.sql, or NNNN_name.py with a function `run(db)`, where NNNN is the
format that it leads to. All that are due run in one transaction, so a kill or a full disk leaves
the old store or the new one.
"""

import sqlite3
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

STEPS = sorted(Path(__file__).parent.glob("[0-9][0-9][0-9][0-9]_*.[sp][qy]*"))
FORMAT = int(STEPS[-1].name[:4])


def migrate(db: sqlite3.Connection, version: int) -> None:
    # With foreign keys on, dropping a table that is being rebuilt would delete all that refers
    # to it. They are checked before the commit instead, as SQLite's manual says to.
    db.execute("PRAGMA foreign_keys = OFF")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("BEGIN IMMEDIATE")
    try:
        for step in (step for step in STEPS if int(step.name[:4]) > version):
            if step.suffix == ".py":
                import_module(f".{step.stem}", __name__).run(db)
            else:
                for statement in _statements(step.read_text(encoding="utf-8")):
                    db.execute(statement)
        if broken := db.execute("PRAGMA foreign_key_check").fetchone():
            raise sqlite3.IntegrityError(f"a row of {broken[0]} refers to a missing one")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        db.commit()
    finally:
        db.rollback()
        db.execute("PRAGMA foreign_keys = ON")


def rebuild(db: sqlite3.Connection, table: str, definition: str) -> None:
    """Give a table new columns or constraints. It keeps its rows, ids, indexes and triggers."""
    query = "SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND type != 'table' AND sql NOT NULL"
    attached = db.execute(query, [table]).fetchall()
    db.execute(f"CREATE TABLE rebuilt ({definition})")
    query = "SELECT name FROM pragma_table_info(?) JOIN pragma_table_info('rebuilt') USING (name)"
    kept = ", ".join(name for (name,) in db.execute(query, [table]))
    # The counter too, so that the id of a deleted row is not given again.
    query = "INSERT INTO sqlite_sequence SELECT 'rebuilt', seq FROM sqlite_sequence WHERE name = ?"
    db.execute(query, [table])
    db.execute(f"INSERT INTO rebuilt ({kept}) SELECT {kept} FROM {table}")
    db.execute(f"DROP TABLE {table}")
    db.execute("PRAGMA legacy_alter_table = ON")  # other tables' triggers still name the old one
    db.execute(f"ALTER TABLE rebuilt RENAME TO {table}")
    db.execute("PRAGMA legacy_alter_table = OFF")
    for (statement,) in attached:
        db.execute(statement)


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` commits."""
    statement = ""
    for line in script.splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""
