"""Reading the fields that several operations take: scopes, ids, times and texts."""

import re
import time
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple

from pydantic import Field

from ....client.errors import MemError
from ....tasks.admit import admit, sanitize
from ...capture.projects import PROJECT, current_folder, folder_moved_to, project_of, real_folder
from ...store import items, scopes, sessions
from ...store.database import Connection
from ...store.items import Item, Memory, Scopes
from ..app import App
from .ignored import ignored_projects

LONGEST_MEMORY = 20_000
LONGEST_LABEL = 200
MOST_TAGS = 50
WITH_GLOBAL = "global+"
_SPAN = re.compile(r"(\d{1,6}) ?(s|sec|min|h|hour|d|day|w|week|mo|month|y|year|)s?(?: ago)?")
_SECONDS = {
    "s": 1,
    "mi": 60,
    "h": 3600,
    "": 86_400,
    "d": 86_400,
    "w": 604_800,
    "mo": 2_592_000,
    "y": 31_536_000,
}


Tokens = Annotated[int, Field(ge=100, le=10_000)]


class Reach(NamedTuple):
    """What a request may look at."""

    scopes: Scopes
    session: int | None
    name: str
    ignored: bool = False  # the project is, so only the global memories are left


def given_folder(cwd: str | None) -> str | None:
    folder = real_folder(cwd)
    if cwd and folder is None:
        raise MemError("bad_request", "`cwd` should be a full path.")
    return folder


def folder_now(app: App, cwd: str | None, session: str | None) -> str | None:
    """Where the conversation is that was in `cwd`. With no id, the one that spoke last."""
    if (folder := given_folder(cwd)) is None:
        return None
    if session is None:
        return folder_moved_to(app.database, folder)
    ignore = app.settings.ignore()
    return current_folder(app.database, ignore, folder, sanitize(session), typed=False)


def scope_name(app: App, scope: str | None, cwd: str | None) -> str:
    """The one scope that is meant: the given one, else the project of `cwd`, else global."""
    folder = given_folder(cwd)
    if scope == "global" or (scope is None and folder is None):
        return "global"
    if scope in (None, "project"):
        if folder is None:
            raise MemError("bad_request", "There is no project here. Give `cwd`, or project:NAME.")
        return project_of(app.database, folder)
    if not re.fullmatch(r"(?:project|session):.{1,4096}", name := sanitize(scope or "")):
        raise MemError("bad_request", "A scope is global, project, project:NAME or session:ID.")
    with app.database.read() as db:
        return scopes.latest_name(db, name)


def reach_of(app: App, scope: str | None, cwd: str | None, every: bool) -> Reach:
    """With no scope given, the project and the global memories; `global+project:NAME` names one."""
    if every:
        if scope:
            raise MemError("bad_request", "Give a scope or `all`, not both.")
        return Reach(None, None, "any scope")
    named = scope is not None and scope.startswith(WITH_GLOBAL)
    name = scope_name(app, scope and scope.removeprefix(WITH_GLOBAL), cwd)
    ignore = app.settings.ignore()
    with app.database.read() as db:
        id = scopes.find(db, name)
        ignored = named and id in ignored_projects(db, ignore, id)
        if name.startswith("session:") and (session := sessions.find(db, name.partition(":")[2])):
            return Reach(tuple(sorted({session.scope, id or session.scope})), session.id, name)
        if id is None and scope not in (None, "project"):
            known = [one for one in scopes.names_in_use(db) if one.startswith(PROJECT)]
            listed = f" Projects: {', '.join(known[:20])}." if known else ""
            raise MemError("not_found", f"Nothing is stored in {name}.{listed}")
    if ignored := ignored or (scope in (None, "project") and ignore.hides(real_folder(cwd))):
        id = None
    found = {id or 0} if scope and not named else {scopes.GLOBAL, id or scopes.GLOBAL}
    return Reach(tuple(sorted(found)), None, name, ignored)


def item_with(db: Connection, id: str) -> Item:
    number = re.fullmatch(r"#?([0-9]{1,18})", id.strip())
    if item := number and items.get(db, int(number[1])):
        return item
    advice = "`claude-mem list`, `search` and `sessions` show ids."
    raise MemError("not_found", f"Nothing has the id {sanitize(id)[:40]!r}. {advice}")


def memory_with(db: Connection, id: str) -> Memory:
    if not isinstance(item := item_with(db, id), Memory):
        raise MemError(
            "bad_request", f"#{item.id} is a passage, not a memory. `remember` makes one."
        )
    return item


def moment(
    field: str, text: str | None, *, ahead: bool = False, day_end: bool = False
) -> float | None:
    """An ISO 8601 date or time, local unless it says otherwise, or a span from now."""
    if text is None:
        return None
    text = text.strip()
    try:
        if (span := _SPAN.fullmatch(text.lower())) and (span[2] or len(span[1]) < 4):
            seconds = int(span[1]) * _SECONDS[span[2][:2] if span[2][:1] == "m" else span[2][:1]]
            when = datetime.fromtimestamp(time.time() + (seconds if ahead else -seconds))
        else:
            when = datetime.fromisoformat(text.replace("/", "-"))
            if day_end and len(text) <= 10:
                when += timedelta(days=1, microseconds=-1)
        if not 1971 <= when.year <= 9000:
            raise ValueError
        return when.timestamp()
    except (ValueError, OverflowError):
        advice = "Give a date (2027-03-01), a time (2027-03-01T09:00) or a span (12h, 30d, 6mo)."
        raise MemError(
            "bad_request", f"`{field}`: cannot read {sanitize(text)[:40]!r}. {advice}"
        ) from None


def storable(app: App, field: str, text: str, longest: int = LONGEST_MEMORY) -> str:
    if len(text) > longest:
        raise MemError(
            "too_large", f"`{field}` may hold {longest:,} characters at most. Shorten it."
        )
    if not text.strip():
        raise MemError("bad_request", f"`{field}` is empty. Say what should be remembered.")
    if clean := admit(text, app.settings.config.forbidden_keywords):
        return clean
    raise MemError(
        "refused", f"Not stored: `{field}` is all private, or holds one of `forbidden_keywords`."
    )


def storable_tags(app: App, tags: tuple[str, ...]) -> tuple[str, ...]:
    if len(tags) > MOST_TAGS:
        raise MemError("too_large", f"A memory may have {MOST_TAGS} tags at most.")
    return tuple(dict.fromkeys(storable(app, "tags", tag, LONGEST_LABEL).lower() for tag in tags))


def keyed_value(app: App, key: str, text: str) -> str:
    """A key such as `db_password` can be all that marks its value as a secret."""
    pair = storable(app, "text", f"{key}={text}", len(key) + 1 + len(text))
    return pair.removeprefix(f"{key}=") if pair.startswith(f"{key}=") else "[redacted]"
