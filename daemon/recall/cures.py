"""The cures for a failed command, for a pasted error, and for the brief."""

from ...tasks.work import failures, shell
from ...tasks.work.matching import MOST_TOLD, RECURRING, cures_for, cures_in
from ..store import cures
from ..store.database import Connection
from ..store.items import Scopes


def for_failure(db: Connection, scopes: Scopes, command: str, output: str) -> list[int]:
    known = cures.cases(db, scopes, only_active=True)
    if not known:
        return []
    found = cures_for(known, shell.abridged(command), failures.excerpt(output))
    return [id for id, _ in found[:MOST_TOLD]]


def matching(db: Connection, scopes: Scopes, error_text: str) -> list[tuple[int, float]]:
    """The cures whose error a text shows, each with a likeness from 0.5 to 1; the best first."""
    known = cures.cases(db, scopes, only_active=True)
    return cures_in(known, error_text) if known else []


def recurring(db: Connection, scopes: Scopes) -> list[int]:
    """The cures for failures that came in several conversations, the most recurrent first."""
    return cures.recurring(db, scopes, RECURRING)
