"""scopes, activity, dismiss and revision."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Annotated, Literal, get_args

from pydantic import Field

from ....client.protocol import Json
from ....tasks.text.tokens import shorten
from ...capture.ignore import Ignore
from ...store import conversations, items, listing, memories, messages, scopes, sessions, statistics
from ...store.database import Connection
from ...store.items import Item, Scopes
from ..app import App
from .fields import memory_with, reach_of
from .ignored import ignored_projects, ignored_sessions, visible_parts
from .reasons import in_words, why_recalled, why_unscored
from .shapes import iso, item_json

Part = Literal["days", "tags", "injections", "most_recalled", "never_recalled"]

LISTED_TAGS = 200
PROMPT_TOKENS = 60


def list_scopes(app: App) -> Json:
    """`memories` counts all that a scope holds, and `listed` those that `list` gives in it."""
    ignore = app.settings.ignore()
    with app.database.read() as db:
        held, ignored = statistics.per_scope(db), ignored_projects(db, ignore)
        visible = listing.Filter(ignored=ignored_sessions(db, ignore))
        stored, active = _counts(db, visible)

        def listed(id: int, name: str) -> int:
            if name.startswith("session:"):  # with what its project learned in it
                reach = reach_of(app, name, None, False)
                only = visible._replace(scopes=reach.scopes, session=reach.session)
                return _counts(db, only)[1].total()
            return sum(active[one] for one in {scopes.GLOBAL, id} - ignored)

        found = [
            {
                "name": name,
                "sessions": session_count,
                "memories": stored[id],
                "listed": listed(id, name),
                "ignored": id in ignored,
            }
            for id, name, session_count in held
        ]
    return {"scopes": found, "listed": active.total()}


def activity(
    app: App,
    scope: str | None = None,
    cwd: str | None = None,
    all: bool = True,
    parts: tuple[Part, ...] = get_args(Part),
    limit: Annotated[int, Field(ge=1, le=500)] = 20,
) -> Json:
    """What was captured, injected and recalled: in a scope, in `all`, or in `cwd`."""
    everywhere = all and scope is None
    within = reach_of(app, scope or (None if everywhere else "project"), cwd, everywhere).scopes
    ignore = app.settings.ignore()
    app.deferred.settle()
    with app.database.read() as db:
        readers: dict[Part, Callable[[], list[Json]]] = {
            "days": lambda: _named(("day", "passages", "memories"), statistics.per_day(db, within)),
            "tags": lambda: _named(("name", "memories"), statistics.tags(db, within, LISTED_TAGS)),
            "injections": lambda: [
                _injection(db, ignore, *one) for one in statistics.injections(db, within, limit)
            ],
            "most_recalled": lambda: _most_recalled(db, ignore, within, limit),
            "never_recalled": lambda: _loaded(
                db, statistics.never_recalled(db, within, ignored_sessions(db, ignore), limit)
            ),
        }
        return {part: read() for part, read in readers.items() if part in parts}


def dismiss(app: App, id: str, undo: bool = False) -> Json:
    """Say that a memory was not useful where it was injected, so that it is given less readily."""
    with app.database.changing, app.database.write(durable=True) as db:
        memory = memory_with(db, id)
        memories.update(db, memory.id, dismissals=max(0, memory.dismissals + (-1 if undo else 1)))
        return item_json(memory_with(db, id))


def revision(app: App) -> Json:
    """A value that changes whenever what is stored, injected or ignored may have."""
    app.deferred.settle()
    with app.database.read() as db:
        ignored = sorted(ignored_projects(db, app.settings.ignore()))
        state = [os.getpid(), app.database.generation, statistics.last_injection(db), *ignored]
    return {"revision": "-".join(map(str, state))}


def _counts(db: Connection, only: listing.Filter) -> tuple[Counter[int], Counter[int]]:
    """By scope: every memory, and the active ones."""
    stored: Counter[int] = Counter()
    active: Counter[int] = Counter()
    for scope, state, count in listing.count_by_state(db, only):
        stored[scope] += count
        active[scope] += count * (state == "active")
    return stored, active


def _injection(db: Connection, ignore: Ignore, session: str, time: float, occasion: str) -> Json:
    parts = [part.id for part in visible_parts(db, ignore, session)]
    latest = sessions.find(db, session)
    given = statistics.injected(db, session, time, occasion)
    return {
        "session": session,
        "scope": latest and scopes.name_of(db, latest.scope),
        "opening": _beginning(db, conversations.first_prompt(db, parts)),
        "prompt": _beginning(db, _prompt_for(db, parts, time, occasion)),
        "time": iso(time),
        "occasion": occasion,
        "items": [
            _as_given(item, text, occasion, json.loads(reasons) if reasons else None)
            for id, text, reasons in given
            if (item := items.get(db, id)) and not ignore.hides(item.cwd, item.session, item.path)
        ],
    }


def _as_given(item: Item, text: str | None, occasion: str, reasons: Json | None) -> Json:
    parts = reasons["parts"] if reasons else {}
    shown = item_json(item) | {
        "given": text,
        "reasons": reasons and reasons | {"in_words": in_words(parts)},
        "why": why_recalled(parts) if reasons else why_unscored(item, occasion),
    }
    # A handoff is logged under the last passage of its conversation.
    is_handoff = item.type == "passage" and text and (occasion == "brief" or parts.get("handoff"))
    return shown | {"type": "handoff", "status": "active"} if is_handoff else shown


def _prompt_for(db: Connection, parts: list[int], time: float, occasion: str) -> int | None:
    if occasion == "prompt":
        return conversations.prompt_at(db, parts, time)
    if occasion == "brief":  # it comes with a prompt, waits for one, or follows a compaction
        own = conversations.prompt_at(db, parts, time)
        if following := own or conversations.first_prompt(db, parts, time):
            return following
    return conversations.prompt_before(db, parts, time)


def _beginning(db: Connection, message: int | None) -> str | None:
    stored = messages.get(db, message or 0)
    return shorten(stored.message.text, PROMPT_TOKENS) if stored else None


def _most_recalled(db: Connection, ignore: Ignore, within: Scopes, limit: int) -> list[Json]:
    recalls = dict(statistics.most_recalled(db, within, ignored_sessions(db, ignore), limit))
    return [one | {"recalls": recalls[int(one["id"])]} for one in _loaded(db, list(recalls))]


def _loaded(db: Connection, ids: list[int]) -> list[Json]:
    return list(map(item_json, items.load(db, ids)))


def _named(fields: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> list[Json]:
    return [dict(zip(fields, row, strict=True)) for row in rows]
