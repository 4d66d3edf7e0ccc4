"""The cures for a failed command, for a pasted error, and for the brief."""

from ...tasks.work import failures, shell
from ...tasks.work.cures import is_tried
from ...tasks.work.matching import MOST_TOLD, RECURRING, cures_for, cures_in
from ..store import cures
from ..store.database import Connection
from ..store.items import Scopes

LONGEST_COMMAND = 20_000


def for_failure(
    db: Connection, scopes: Scopes, command: str, output: str, is_certain: bool
) -> list[int]:
    """Unless it is certain that the command failed, its output has to show the whole error."""
    known = cures.cases(db, scopes, only_active=True)
    if not known:
        return []
    command, error = shell.abridged(command[:LONGEST_COMMAND]), failures.excerpt(output)
    found = {id: known[id] for id, _ in cures_for(known, command, error)}
    shown = found if is_certain else dict(cures_in(found, error))
    return [id for id in found if id in shown and not is_tried(known[id][0], command)][:MOST_TOLD]


def matching(db: Connection, scopes: Scopes, error_text: str) -> list[tuple[int, float]]:
    """The cures whose error a text shows, each with a likeness from 0.5 to 1; the best first."""
    known = cures.cases(db, scopes, only_active=True)
    return cures_in(known, error_text) if known else []


def recurring(db: Connection, scopes: Scopes, headless: bool) -> list[int]:
    """The cures for failures that came in several conversations, the most recurrent first."""
    return cures.recurring(db, scopes, RECURRING, headless)
