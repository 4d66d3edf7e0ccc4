"""forget and wipe."""

from collections.abc import Callable, Iterable

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.admit import sanitize
from ....tasks.text.folding import fold
from ...erasure import targets
from ...erasure.purge import Plan, plan_purge
from ...store import scopes, sessions
from ...store.database import Connection
from ...store.tombstones import Forgotten, Tombstone
from ..app import App
from .fields import LONGEST_MEMORY, item_with, scope_name
from .shapes import item_json

EXAMPLES = 10
PREVIEWED, PREVIEWED_LENGTH = 200, 1000
WOULD_TRAVEL = "It goes from the linked folder too, and from every linked machine."
TRAVELS = "It has gone from the linked folder, and goes from each other machine when that syncs."
WILL_TRAVEL = (
    "The linked folder could not be reached, so the text goes from there, and from the other "
    "machines, only when it is back."
)
UNREAD = (
    "Some files in the linked folder could not be read, and may still hold the text. "
    "`claude-mem status` names them."
)


def forget(
    app: App,
    ids: tuple[str, ...] = (),
    matching: str | None = None,
    cwd: str | None = None,
    scope: str | None = None,
    session: str | None = None,
    all: bool = False,
    dry_run: bool = False,
) -> Json:
    if bool(ids) == (matching is not None):
        raise MemError("bad_request", "Give either ids or a text to match.")
    if ids:

        def by_id(db: Connection) -> Iterable[Tombstone]:
            found = [item_with(db, id) for id in ids]
            return [stone for item in found for stone in targets.for_item(db, item)]

        return _erase(app, by_id, "", dry_run)
    text = sanitize(matching or "").strip()
    if len(text) > LONGEST_MEMORY or not fold(text).strip():
        raise MemError(
            "bad_request", f"The text to match needs 1 to {LONGEST_MEMORY:,} characters."
        )
    name = _target(app, scope, session, cwd, all)
    return _erase(app, lambda _: [Tombstone.for_text(text, name)], name or "every scope", dry_run)


def wipe(
    app: App,
    cwd: str | None = None,
    scope: str | None = None,
    session: str | None = None,
    all: bool = False,
    dry_run: bool = False,
) -> Json:
    name = _target(app, scope, session, cwd, all)
    return _erase(
        app, lambda db: targets.for_everything_in(db, name), name or "every scope", dry_run
    )


def _target(
    app: App, scope: str | None, session: str | None, cwd: str | None, every: bool
) -> str | None:
    """The scope to erase in; None for all of them, which has to be asked for."""
    given = [scope is not None, session is not None, every]
    if sum(given) > 1 or not (any(given) or cwd):
        raise MemError("bad_request", "Give one of `cwd`, `scope`, `session` and `all`.")
    app.finish_capture()  # what is on disk but unread has to go too
    app.exchange_now()
    if every:
        return None
    name = scope_name(app, scope if session is None else f"session:{session}", cwd)
    with app.database.read() as db:
        kind, _, uid = name.partition(":")
        if any(given) and not (
            scopes.find(db, name) or (kind == "session" and sessions.find(db, uid))
        ):
            raise MemError(
                "not_found",
                f"Nothing is stored in {name}. `list --all --json` shows scopes and sessions.",
            )
    return name


def _erase(
    app: App, choose: Callable[[Connection], Iterable[Tombstone]], where: str, dry_run: bool
) -> Json:
    with app.database.changing:
        app.eraser.finish()  # one that a full disk cut short
        with app.database.read() as db:
            tombstones = list(choose(db))
            plan = plan_purge(db, Forgotten(tombstones))
        if tombstones and not dry_run:
            app.eraser.erase(tombstones, plan)
    examples = [" ".join(text.split())[:160] for text in plan.texts(EXAMPLES)] if dry_run else []
    return {
        "memories": len(plan.memories),
        "messages": len(plan.messages),
        "actions": plan.count_actions(),
        "where": where,
        "examples": examples,
        "note": _tell_the_others(app, dry_run),
    } | ({"preview": _preview(plan)} if dry_run else {})


def _tell_the_others(app: App, dry_run: bool) -> str:
    """Returns how far the erasure reaches."""
    if app.exchange.link is None:
        return ""
    if dry_run:
        return WOULD_TRAVEL
    if not app.exchange_now():
        return WILL_TRAVEL
    return UNREAD if app.exchange.receiver.faults() else TRAVELS


def _preview(plan: Plan) -> Json:
    """The memories, first those that a person cared for, and the other text that goes."""
    memories = sorted(plan.memories.values(), key=lambda one: (not one.pinned, not one.is_curated))
    worded = {memory.text for memory in memories}
    others = [text for text in plan.texts(len(memories) + PREVIEWED) if text not in worded]
    return {
        "memories": list(map(item_json, memories[:PREVIEWED])),
        "texts": [
            text[:PREVIEWED_LENGTH] + "…" * (len(text) > PREVIEWED_LENGTH) for text in others
        ],
    }
