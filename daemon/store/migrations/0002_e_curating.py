"""What an edit and a restore leave behind."""

import sqlite3

from ..memories import wording_of

CHANGES = [
    # A person gave it other words than those that were said.
    "ALTER TABLE memories ADD COLUMN edited INTEGER NOT NULL DEFAULT 0",
    # Its text before the last edit, as long as a passage or a summary states that.
    "ALTER TABLE memories ADD COLUMN former_text TEXT",
    # Since it was superseded or edited, the summaries that state it were queued to be made again.
    "ALTER TABLE memories ADD COLUMN retold INTEGER NOT NULL DEFAULT 0",
    # Its successor until it was restored.
    "ALTER TABLE memories ADD COLUMN once_superseded_by INTEGER "
    "REFERENCES memories ON DELETE SET NULL",
    "CREATE INDEX memories_by_former_successor ON memories (once_superseded_by) "
    "WHERE once_superseded_by IS NOT NULL",
    # When a message is cut into passages again, the new ones have to be marked as the old were.
    "CREATE TRIGGER marked_item_deleted AFTER DELETE ON items WHEN old.states OR old.corrected_by "
    "BEGIN UPDATE memories SET traced = 0 WHERE id IN (old.states, old.corrected_by); END",
    "UPDATE memories SET edited = 1, traced = 0 "
    "WHERE origin = 'manual' AND wording != wording_of(text)",
]


def run(db: sqlite3.Connection) -> None:
    db.create_function("wording_of", 1, wording_of)
    for statement in CHANGES:
        db.execute(statement)
