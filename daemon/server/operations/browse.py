"""get, list, show and review."""

import time
from collections import Counter
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.records import MemoryType
from ....tasks.text.tokens import count_tokens
from ...recall.block import compose
from ...recall.periods import DAY
from ...store import items, listing, memories, messages, scopes
from ...store.database import Connection
from ...store.items import Item, Memory
from ...store.listing import Filter
from ..app import App
from .fields import Reach, Tokens, item_with, moment, reach_of, scope_name
from .ignored import ignored_sessions
from .recall import why_empty
from .shapes import iso, item_json
from .work import show_session

LABEL_TOKENS = 25

Count = Annotated[int, Field(ge=0, le=10**9)]
Status = Literal["active", "superseded", "expired", "archived", "any"]


def get(app: App, key: str, cwd: str | None = None, scope: str | None = None) -> Json:
    name, now = scope_name(app, scope, cwd), time.time()
    with app.database.read() as db:
        searched = [scopes.find(db, name) or 0] + [scopes.GLOBAL] * (scope is None)
        holders = items.load_memories(
            db, [id for one in searched for id in memories.with_key(db, one, key.strip())]
        )
    if current := [one for one in holders if (one.expires or now) >= now]:
        app.deferred.later(lambda db: memories.note_asked_for(db, [current[0].id], now))
        return item_json(current[0])
    if holders:
        raise MemError(
            "not_found", f"{key!r} has expired. `claude-mem renew {holders[0].id}` renews it."
        )
    raise MemError(
        "not_found", f"No memory in {name} has the key {key[:200]!r}. `remember --key` sets one."
    )


def list_memories(
    app: App,
    cwd: str | None = None,
    scope: str | None = None,
    all: bool = False,
    type: MemoryType | None = None,
    tags: tuple[str, ...] = (),
    status: Status = "active",
    limit: Count = 50,
    offset: Count = 0,
    suggestions: bool = False,
    since: str | None = None,
    until: str | None = None,
    statements_first: bool = False,
) -> Json:
    reach = reach_of(app, scope, cwd, all)
    suggested = None if suggestions or status != "active" else False
    labels = [tag.lower() for tag in tags]
    only = Filter(reach.scopes, reach.session, type, labels, status, suggested=suggested)
    only = only._replace(since=moment("since", since), until=moment("until", until, day_end=True))
    page = _page(app, only._replace(statements_first=statements_first), limit, offset)
    filtered = bool(type or tags or since or until or status not in ("active", "any"))
    none = f"No memories in {reach.name} yet, though `search` finds what was said there."
    note = _why_hidden(reach, page)
    if not (note or page["total"]):
        note = why_empty(app, reach, filtered, none)
    return page | {"ignored": reach.ignored, "note": note}


def review(
    app: App,
    inactive: Annotated[int, Field(ge=0, le=36_500)] = 30,
    cwd: str | None = None,
    scope: str | None = None,
    all: bool = False,
    limit: Count = 0,
    offset: Count = 0,
) -> Json:
    reach = reach_of(app, scope, cwd, all)
    only = Filter(reach.scopes, reach.session, unused_since=time.time() - inactive * DAY)
    return _page(app, only, limit, offset)


def show(
    app: App, id: str, around: Annotated[int, Field(ge=0, le=50)] = 2, tokens: Tokens | None = None
) -> Json:
    """With `tokens`, `text` is the item and the conversation around it, framed for a model.

    The id may also be that of a conversation.
    """
    app.deferred.settle()
    if conversation_shown := show_session(app, id, tokens):
        return conversation_shown
    with app.database.read() as db:
        item = item_with(db, id)
        chain = memories.chain(db, item.id if isinstance(item, Memory) else item.superseded_by or 0)
        history = list(map(item_json, items.load(db, chain)))
        hidden = app.settings.ignore().hides(item.cwd, item.session, item.path)
        stretch = [] if hidden else _messages_around(db, item, around)
        framed = {"text": "" if hidden else _framed(db, item, stretch, tokens)} if tokens else {}
    conversation = [
        {"id": said.id, "role": said.role, "text": said.text, "time": iso(said.time)}
        for said in (one.message for one in stretch)
    ]
    return item_json(item) | {"history": history, "conversation": conversation} | framed


def _page(app: App, only: Filter, limit: int, offset: int) -> Json:
    """`hidden` counts those that only their state keeps out of `total`."""
    app.deferred.settle()
    hidden: Counter[str] = Counter()
    with app.database.read() as db:
        only = only._replace(ignored=ignored_sessions(db, app.settings.ignore()))
        found = items.load(db, listing.memory_ids(db, only, limit or -1, offset))
        for _, state, count in listing.count_by_state(db, only):
            hidden[state] += count
    shown = hidden.keys() - {"ignored"} if only.status == "any" else {only.status}
    if only.status == "active" and only.suggested is None:
        shown.add("suggested")
    total = sum(hidden.pop(state, 0) for state in shown)
    return {"memories": list(map(item_json, found)), "total": total, "hidden": dict(hidden)}


def _why_hidden(reach: Reach, page: Json) -> str:
    if reach.ignored:
        return f"A .claude-memignore file hides {reach.name}."
    if page["total"] or not page["hidden"]:
        return ""
    counts = ", ".join(f"{count:,} {state}" for state, count in page["hidden"].items())
    return f"Not listed: {counts}. `--status any` lists all but what .claude-memignore hides."


def _messages_around(db: Connection, item: Item, around: int) -> list[messages.Stored]:
    if (source := messages.get(db, item.message_id or 0)) is None:
        return []
    return [
        *messages.preceding(db, source, around),
        source,
        *messages.following(db, source, around),
    ]


def _framed(db: Connection, item: Item, stretch: list[messages.Stored], tokens: int) -> str:
    """As many of the passages nearest to the item as fit, in their order."""
    said = items.load(db, [id for one in stretch for id in messages.passages_of(db, one.id)])
    own = [at for at, one in enumerate(said) if one.message_id == item.message_id]
    centre = next((at for at in own if said[at].id == item.id), own[0] if own else 0)
    nearest = sorted(range(len(said)), key=lambda at: abs(at - centre))
    costs = accumulate(count_tokens(said[at].text) + LABEL_TOKENS for at in nearest)
    fitting = sorted(
        at for at, cost in zip(nearest, costs, strict=True) if cost <= tokens or at == centre
    )
    return compose([item] * isinstance(item, Memory) + [said[at] for at in fitting], tokens)[0]
