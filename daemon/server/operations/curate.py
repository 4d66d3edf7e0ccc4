"""edit, pin, restore and renew."""

import time
from typing import Annotated, Any

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.records import MemoryType
from ...store import memories
from ...store.database import Connection
from ..app import App
from .fields import (
    keyed_value,
    memory_with,
    moment,
    storable,
    storable_tags,
)
from .shapes import item_json


def edit(
    app: App,
    id: str,
    text: str | None = None,
    type: MemoryType | None = None,
    tags: tuple[str, ...] | None = None,
    importance: Annotated[float, Field(ge=0, le=1)] | None = None,
    expires: str | None = None,
) -> Json:
    changes = {
        "text": None if text is None else storable(app, "text", text),
        "type": type,
        "tags": None if tags is None else storable_tags(app, tags),
        "importance": importance,
        "expires": moment("expires", expires, ahead=True, day_end=True),
    }
    if not (given := {name: value for name, value in changes.items() if value is not None}):
        raise MemError("bad_request", f"Nothing to change. Give one of: {', '.join(changes)}.")
    with app.database.changing, app.database.write(durable=True) as db:
        memory = memory_with(db, id)
        if "text" in given:
            # Nothing that was said before the edit may supersede it.
            given |= {"last_said": max(time.time(), memory.last_said), "confidence": 1.0}
            if memory.key:
                given["text"] = keyed_value(app, memory.key, str(given["text"]))
        if expires and memory.status == "expired":
            given["status"] = "active"
        return _change(db, id, origin="manual", **given)


def pin(app: App, id: str, pinned: bool = True) -> Json:
    with app.database.changing, app.database.write(durable=True) as db:
        memory = memory_with(db, id)
        if pinned and memory.status in ("superseded", "expired"):
            raise MemError("bad_request", f"#{memory.id} is {memory.status}. `restore` it first.")
        return _change(db, id, pinned=pinned, **({"status": "active"} if pinned else {}))


def restore(app: App, id: str) -> Json:
    """What superseded it stays too, unless the two share a key."""
    with app.database.changing, app.database.write(durable=True) as db:
        memory = memory_with(db, id)
        for holder in memories.with_key(db, memory.scope_id, memory.key) if memory.key else []:
            memories.supersede(db, holder, memory.id)
        memories.unmark(db, memory.id)
        now = time.time()
        expires = memory.expires if (memory.expires or 0) > now else None
        return _change(db, id, status="active", superseded_by=None, expires=expires, last_said=now)


def renew(app: App, id: str, expires: str | None = None) -> Json:
    expiry = moment("expires", expires, ahead=True, day_end=True)
    with app.database.changing, app.database.write(durable=True) as db:
        memory = memory_with(db, id)
        if memory.status == "superseded":
            raise MemError("bad_request", f"#{memory.id} is superseded. `restore` it instead.")
        return _change(db, id, status="active", expires=expiry)


def _change(db: Connection, id: str, **columns: Any) -> Json:
    now, number = time.time(), memory_with(db, id).id
    memories.update(db, number, changed=now, suggested=False, last_used=now, **columns)
    memories.expire(db, number, now)
    return item_json(memory_with(db, id))
