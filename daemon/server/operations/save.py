"""remember and record."""

import time
import uuid
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.clean import clean_prompt, clean_reply
from ....tasks.records import MemoryType, Message, Session, Statement, Verdict
from ...capture.intake import open_session, take_in
from ...capture.projects import project_of, real_folder
from ...memories.curating import date_as_new
from ...memories.saving import Compared, described, save
from ...store import items, memories, scopes
from ..app import App
from .fields import (
    LONGEST_LABEL,
    keyed_value,
    moment,
    scope_name,
    storable,
    storable_tags,
)
from .shapes import item_json

IMPORTANCE = 0.8  # someone took the trouble to say it
MODEL_WAIT_SECONDS = 30


def remember(
    app: App,
    text: str,
    cwd: str | None = None,
    scope: str | None = None,
    type: MemoryType | None = None,
    tags: tuple[str, ...] = (),
    key: str | None = None,
    expires: str | None = None,
) -> Json:
    text, expiry = storable(app, "text", text), moment("expires", expires, ahead=True, day_end=True)
    if key is not None:
        key = storable(app, "key", key, LONGEST_LABEL)
        text = keyed_value(app, key, text)
    name, labels = name_to_save_in(app, scope, cwd), storable_tags(app, tags)
    statement = replace(statement_of(app, text, type), tags=labels)
    with app.database.changing:
        with app.database.write(bookkeeping=True) as db:
            position = items.Position(scopes.ensure(db, name), None, 0, time.time())
        if key or type == "summary":
            compared = Compared(
                statement, position, "manual", _verdict_by_key(app, key, text, position), None
            )
        else:
            compared = app.compare(statement, position, "manual")
        with app.database.write(durable=True) as db:
            id = save(db, compared, uuid.uuid4().hex)
            (item,) = items.load_memories(db, [id])
            changes = {"origin": "manual", "changed": position.time, "type": type or item.type}
            changes |= {"expires": expiry} if expires else {}
            changes |= {"key": key, "compared": True} if key or type == "summary" else {}
            if not set(labels) <= set(item.tags):
                changes["tags"] = dict.fromkeys([*item.tags, *labels])
            memories.update(db, id, **changes)
            memories.expire(db, id, position.time)
            date_as_new(db, app.tombstones, id)
            kept, *replaced = items.load(db, [id, *compared.verdict.replaces])
    merged = compared.verdict.repeats is not None
    return item_json(kept) | {"merged": merged, "replaces": list(map(item_json, replaced))}


def record(
    app: App,
    session: Annotated[str, Field(min_length=1, max_length=LONGEST_LABEL)],
    prompt: str | None = None,
    reply: str | None = None,
    cwd: str | None = None,
) -> Json:
    """One exchange of a conversation that leaves no transcript."""
    folder, now = real_folder(cwd), time.time()
    if app.settings.ignore().hides(folder, session):
        return {"messages": 0}
    said = [
        Message(uuid.uuid4().hex, "user", clean_prompt(prompt or ""), now),
        Message(uuid.uuid4().hex, "assistant", clean_reply(reply or ""), now, "reply"),
    ]
    with app.database.changing:
        project = project_of(app.database, folder)
        app.deferred.settle()
        with (
            app.database.write(durable=True) as db,
            open_session(db, Session(session, "api", cwd), project) as stored,
        ):
            return {"messages": take_in(app.admission, db, stored, said)}


def name_to_save_in(app: App, scope: str | None, cwd: str | None) -> str:
    if scope in (None, "project") and cwd and app.settings.ignore().hides(real_folder(cwd)):
        raise MemError("refused", "Not stored: a .claude-memignore file keeps this folder out.")
    return scope_name(app, scope, cwd)


def statement_of(app: App, text: str, type: MemoryType | None) -> Statement:
    """Waits for the models, which storing it takes too."""
    app.models.embedder_within(app.settings.config.embedding_model, MODEL_WAIT_SECONDS)
    statement = Statement(text, "fact", IMPORTANCE)
    if classifier := app.models.classifier_within(MODEL_WAIT_SECONDS):
        statement = described(statement, classifier)
    return replace(statement, type=type or statement.type)


def _verdict_by_key(app: App, key: str | None, text: str, position: items.Position) -> Verdict:
    with app.database.read() as db:
        holders = items.load(db, memories.with_key(db, position.scope, key)) if key else []
    if same := next((item.id for item in holders if item.text == text), None):
        return Verdict(repeats=same)
    return Verdict(replaces=tuple(item.id for item in holders))
