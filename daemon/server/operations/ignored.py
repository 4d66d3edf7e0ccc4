"""What the ignore files hide of all that is stored, so that lists and counts can leave it out."""

from ...capture.ignore import Ignore
from ...store import conversations, sessions
from ...store.database import Connection


def ignored_sessions(db: Connection, ignore: Ignore) -> list[int]:
    """Only those that a memory came from."""
    return [id for id, where in conversations.with_memories(db).items() if ignore.hides(*where)]


def ignored_projects(db: Connection, ignore: Ignore, only: int | None = None) -> set[int]:
    """Those that are hidden in every folder that they have."""
    folders = conversations.folders(db, only)
    in_sight = {scope for scope, folder in folders if not ignore.hides(folder)}
    return {scope for scope, _ in folders} - in_sight


def visible_parts(db: Connection, ignore: Ignore, session: str) -> list[sessions.Stored]:
    parts = sessions.parts(db, session)
    return [part for part in parts if not ignore.hides(part.cwd, part.uid, part.path)]
