"""remember and record."""

import time
import uuid
from typing import Annotated

from pydantic import Field

from ....client.errors import MemError
from ....client.protocol import Json
from ....tasks.clean import clean_prompt, clean_reply
from ....tasks.extract import extract
from ....tasks.models.serving import Embedder
from ....tasks.records import MemoryType, Message, Session, Statement, Verdict
from ...capture.intake import open_session, take_in
from ...capture.projects import project_of, real_folder
from ...memories.saving import Judged, judge, keep
from ...store import entries, items, memories, scopes
from ..app import App
from .fields import (
    LONGEST_LABEL,
    keyed_value,
    moment,
    scope_name,
    storable,
    storable_tags,
)
from .shapes import entry_json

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
    if scope in (None, "project") and cwd and app.ignore().hides(real_folder(cwd)):
        raise MemError("refused", "Not stored: a .claude-memignore file keeps this folder out.")
    name, labels = scope_name(app, scope, cwd), storable_tags(app, tags)
    embedder = app.models.embedder_within(app.config.embedding_model, MODEL_WAIT_SECONDS)
    statement = Statement(text, type or _type_of(text, embedder), IMPORTANCE, tags=labels)
    with app.changing:
        with app.database.write(bookkeeping=True) as db:
            place = items.Place(scopes.ensure(db, name), None, 0, time.time())
        if key or type == "summary":
            judged = Judged(
                statement, place, "manual", _verdict_by_key(app, key, text, place), None
            )
        else:
            judged = judge(app, statement, place, "manual", embedder)
        with app.database.write(durable=True) as db:
            id = keep(db, judged, uuid.uuid4().hex)
            (entry,) = entries.load(db, [id])
            assert entry.memory
            changes = {"origin": "manual", "changed": place.time, "type": type or entry.type}
            changes |= {"expires": expiry} if expires else {}
            changes |= {"key": key, "compared": True} if key or type == "summary" else {}
            if not set(labels) <= set(entry.memory.tags):
                changes["tags"] = dict.fromkeys([*entry.memory.tags, *labels])
            memories.update(db, id, **changes)
            memories.expire(db, id, place.time)
            kept, *replaced = entries.load(db, [id, *judged.verdict.replaces])
    merged = judged.verdict.repeats is not None
    return entry_json(kept) | {"merged": merged, "replaces": list(map(entry_json, replaced))}


def record(
    app: App,
    session: Annotated[str, Field(min_length=1, max_length=LONGEST_LABEL)],
    prompt: str | None = None,
    reply: str | None = None,
    cwd: str | None = None,
) -> Json:
    """One exchange of a conversation that leaves no transcript."""
    folder, now = real_folder(cwd), time.time()
    if app.ignore().hides(folder, session):
        return {"messages": 0}
    said = [
        Message(uuid.uuid4().hex, "user", clean_prompt(prompt or ""), now),
        Message(uuid.uuid4().hex, "assistant", clean_reply(reply or ""), now, "reply"),
    ]
    with app.changing:
        project = project_of(app, folder)
        app.notes.settle()
        with (
            app.database.write(durable=True) as db,
            open_session(db, Session(session, "api", cwd), project) as stored,
        ):
            return {"messages": take_in(app, db, stored, said)}


def _type_of(text: str, embedder: Embedder | None) -> MemoryType:
    found = embedder and extract(Message("", "user", text, 0), [], embedder, embedder.name)
    return found[0].type if found else "fact"


def _verdict_by_key(app: App, key: str | None, text: str, place: items.Place) -> Verdict:
    with app.database.read() as db:
        holders = entries.load(db, memories.with_key(db, place.scope, key)) if key else []
    if same := next((entry.id for entry in holders if entry.text == text), None):
        return Verdict(repeats=same)
    return Verdict(replaces=tuple(entry.id for entry in holders))
