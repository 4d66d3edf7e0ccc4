"""edit, pin, archive, restore and renew."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.records import MemoryType
from ...capture.projects import real_folder
from ...memories import curating
from ...recall.brief import pins_left_out
from ...recall.conversation import Asker, Conversation
from ...recall.instructions import Instructions
from ...store import scopes
from ...store.database import Connection
from ...store.items import Memory
from ..app import App
from .fields import keyed_value, memory_with, moment, scope_name, storable, storable_tags
from .shapes import item_json


def edit(
    app: App,
    id: str,
    text: str | None = None,
    type: MemoryType | None = None,
    tags: tuple[str, ...] | None = None,
    importance: Annotated[float, Field(ge=0, le=1)] | None = None,
    expires: str | None = None,
    scope: str | None = None,
    cwd: str | None = None,
) -> Json:
    """With `scope`, the memory moves there. "project" is that of `cwd`."""
    fields = {
        "text": None if text is None else storable(app, "text", text),
        "type": type,
        "tags": None if tags is None else storable_tags(app, tags),
        "importance": importance,
        "expires": moment("expires", expires, ahead=True, day_end=True),
    }
    changes: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    if not changes and scope is None:
        raise MemError(
            "bad_request", f"Nothing to change. Give one of: {', '.join(fields)}, scope."
        )
    if scope == "project" and cwd and app.settings.ignore().hides(real_folder(cwd)):
        raise MemError("refused", "Not moved: a .claude-memignore file keeps this folder out.")
    destination = None if scope is None else scope_name(app, scope, cwd)

    def change(db: Connection, memory: Memory) -> None:
        if memory.key and "text" in changes:
            changes["text"] = keyed_value(app, memory.key, changes["text"])
        if changes:
            curating.edit(db, memory, changes)
        if destination:
            curating.move(db, memory_with(db, id), scopes.ensure_current(db, destination))
        curating.date_as_new(db, app.tombstones, memory.id)

    return _curate(app, id, change)


def pin(app: App, id: str, pinned: bool = True) -> Json:
    reply = _curate(app, id, lambda db, memory: curating.pin(db, memory, pinned))
    asker = Asker(reply["scope"], None, None, None, app.settings.ignore(), Instructions([], None))
    with app.database.read() as db:
        left_out = pins_left_out(db, Conversation(db, asker), app.settings.config)
    note = (
        f"The brief has no room for the pinned {', '.join(f'#{id}' for id in left_out)}. Unpin or "
        "shorten one, or raise `brief_tokens` (and `max_items` or `max_tokens`, if you set them)."
    )
    return reply | {"note": note if left_out else ""}


def archive(app: App, id: str, undo: bool = False) -> Json:
    """Take a memory out of use. `restore` makes it active; `undo` puts it back as it was."""
    return _curate(app, id, curating.unarchive if undo else curating.archive)


def restore(app: App, id: str) -> Json:
    """What superseded it stays too, unless the two share a key."""
    return _curate(app, id, curating.restore)


def renew(app: App, id: str, expires: str | None = None, keep_expiry: bool = False) -> Json:
    """With `keep_expiry` and no new one, only an expiry that has passed is taken away."""
    expiry = moment("expires", expires, ahead=True, day_end=True)

    def change(db: Connection, memory: Memory) -> None:
        kept = curating.expiry_ahead(memory) if keep_expiry else None
        curating.renew(db, memory, kept if expiry is None else expiry)

    return _curate(app, id, change)


def _curate(app: App, id: str, change: Callable[[Connection, Memory], None]) -> Json:
    with app.database.changing, app.database.write(durable=True) as db:
        change(db, memory_with(db, id))
        return item_json(memory_with(db, id))
