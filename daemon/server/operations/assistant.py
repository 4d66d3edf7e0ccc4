"""save, correct and retire: what an assistant may do to memories. The user can undo each."""

import time
import uuid
from dataclasses import replace

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.records import MemoryType, Verdict
from ...capture.projects import real_folder
from ...memories import curating
from ...memories.assisted import occasion_of, save_for_assistant
from ...memories.saving import Compared, save
from ...store import items, memories, scopes
from ...store.database import Connection
from ...store.items import Memory, Position
from ..app import App
from .fields import memory_with, storable
from .save import name_to_save_in, statement_of
from .shapes import item_json

CAPTURE_SECONDS = 1  # for the prompt that is being answered


def save_statement(
    app: App,
    text: str,
    cwd: str | None = None,
    scope: str | None = None,
    type: MemoryType | None = None,
) -> Json:
    """As `remember`, but it replaces nothing that the user edited, pinned or saved by hand."""
    text, name = storable(app, "text", text), name_to_save_in(app, scope, cwd)
    statement, folder = statement_of(app, text, type), real_folder(cwd)
    is_summary = statement.type == "summary"
    app.queue.wait_until_idle(CAPTURE_SECONDS)
    with app.database.changing:
        with app.database.write(bookkeeping=True) as db:
            position = Position(scopes.ensure(db, name), None, 0, time.time())
            project = folder and not is_summary and scopes.of_folder(db, folder)
            said_in = scopes.find(db, project) if project else None
            is_from_here = said_in and position.scope in (said_in, scopes.GLOBAL)
            occasion = occasion_of(db, said_in or 0, text, position.time) if is_from_here else None
        if is_summary:
            compared = Compared(statement, position, "mcp", Verdict(), None)
        else:
            ours = occasion.ours.id if occasion and occasion.ours else None
            compared = app.compare(statement, position, "mcp", ours)
        with app.database.write(durable=True) as db:
            id = save_for_assistant(db, compared, occasion)
            if is_summary:
                memories.update(db, id, compared=True)
            saved, *rivals = items.load_memories(db, [id, *compared.verdict.replaces])
    return item_json(saved) | {
        "merged": compared.verdict.repeats is not None,
        "replaces": [item_json(one) for one in rivals if one.superseded_by == id],
        "conflicts": [item_json(one) for one in rivals if one.status == "active"],
    }


def correct(app: App, id: str, text: str) -> Json:
    """A new memory supersedes the old one."""
    statement = statement_of(app, storable(app, "text", text), None)
    with app.database.changing, app.database.write(durable=True) as db:
        old = _open_to_change(app, db, id)
        position = Position(old.scope_id, old.session_id, old.turn, time.time())
        statement = replace(statement, type=old.type, tags=old.tags)
        compared = Compared(statement, position, "mcp", Verdict(replaces=(old.id,)), None)
        new = save(db, compared, uuid.uuid4().hex)
        memories.update(db, new, compared=True)
        return item_json(memory_with(db, str(new)))


def retire(app: App, id: str) -> Json:
    with app.database.changing, app.database.write(durable=True) as db:
        if (memory := _open_to_change(app, db, id)).origin == "work":
            curating.archive(db, memory)  # or its status would follow its cases again
        else:
            memories.update(db, memory.id, status="archived")
        return item_json(memory_with(db, id))


def _open_to_change(app: App, db: Connection, id: str) -> Memory:
    memory = memory_with(db, id)
    if app.settings.ignore().hides(memory.cwd, memory.session, memory.path):
        raise MemError("refused", f"A .claude-memignore file keeps #{memory.id} out.")
    if memory.is_curated:
        raise MemError(
            "refused",
            f"The user saved, edited or pinned #{memory.id}, so only they can change it, with "
            f"`claude-mem edit {memory.id}` or `claude-mem forget {memory.id}`.",
        )
    if memory.type == "summary" or memory.status != "active":
        state = "a summary" if memory.type == "summary" else memory.status
        raise MemError("bad_request", f"#{memory.id} is {state}. Save a new memory instead.")
    return memory
