"""lessons."""

from ....client.protocol import Json
from ...capture.ignore import Ignore
from ...recall.rules import standing_rules
from ...store import injections, items, lessons
from ...store.database import Connection
from ...store.items import Memory
from ..app import App
from .fields import reach_of
from .shapes import item_json

MOST_LISTED = 200


def list_lessons(
    app: App, cwd: str | None = None, scope: str | None = None, all: bool = False
) -> Json:
    """The rules and the cures, each with how often it was `given` and then `needed_again`."""
    reach, ignore = reach_of(app, scope, cwd, all), app.settings.ignore()
    app.deferred.settle()
    with app.database.read() as db:
        cures = items.load_memories(db, lessons.cures(db, reach.scopes))
        return {
            "rules": _with_records(db, ignore, standing_rules(db, reach.scopes)),
            "cures": _with_records(db, ignore, cures),
        }


def _with_records(db: Connection, ignore: Ignore, found: list[Memory]) -> Json:
    visible = [one for one in found if not ignore.hides(one.cwd, one.session, one.path)]
    listed = [
        item_json(one)
        | {
            "given": injections.times_given(db, one.id),
            "needed_again": lessons.needed_again(db, one.id),
        }
        for one in visible[:MOST_LISTED]
    ]
    return {"memories": listed, "total": len(visible)}
