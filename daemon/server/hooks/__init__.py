"""Answering the assistants' hooks."""

import json
import os
import time
from collections import Counter

from ....client.protocol import Json
from ...store import injections, sessions
from ..app import App
from ..injecting import Injection, inject
from .clients import CLIENTS
from .curing import inject_cures
from .events import HookEvent, read_event


def reply_to(app: App, client_name: str, stdin: Json) -> str:
    """What the hook prints."""
    if (event := read_event(stdin, CLIENTS[client_name].moments)) is None:
        return ""
    _note(app, event)
    found = _injection(app, client_name, event)
    if not found.text:
        return ""
    receipt = _receipt(found) if app.settings.config.receipt else None
    reply = CLIENTS[client_name].reply(event.name, found.text, receipt)
    return json.dumps(reply, ensure_ascii=False) + "\n"


def _note(app: App, event: HookEvent) -> None:
    session, now = event.session, time.time()
    if event.moment in ("pause", "end") and event.transcript and os.path.isabs(event.transcript):
        app.watcher.hint(os.path.realpath(event.transcript))
    if session and event.moment == "start" and event.source in ("compact", "clear"):
        app.deferred.later(lambda db: injections.start_window(db, session, now))
    if session and event.moment == "end":
        app.deferred.later(lambda db: sessions.note_end(db, session, now))
        app.deferred.then(app.queue.wake)


def _injection(app: App, name: str, event: HookEvent) -> Injection:
    client, config, session = CLIENTS[name], app.settings.config, event.session
    if event.moment == "start" and config.brief:
        if not (client.brief_with_first_prompt and session):
            return inject(app, event.cwd, session, brief=True, client=name)
        app.briefs_owed.add(session)
    if event.moment == "prompt":
        may_have_lost_it = config.brief and client.compacts_silently
        owed = session in app.briefs_owed or (may_have_lost_it and _lost_its_brief(app, session))
        app.briefs_owed.discard(session)
        prompt = event.prompt if config.recall_on_prompt else None
        return inject(app, event.cwd, session, brief=owed, prompt=prompt, client=name)
    if event.failure and config.recall_on_failure:
        return inject_cures(app, event, event.failure)
    return Injection()


def _lost_its_brief(app: App, session: str | None) -> bool:
    app.deferred.settle()
    with app.database.read() as db:
        if not (session and (start := injections.window_start(db, session))):
            return False
        return "brief" not in injections.occasions(db, session, start).values()


def _receipt(found: Injection) -> str:
    counts = Counter(hit.item.type for hit in found.hits)
    kinds = ", ".join(
        f"{count} {kind if count == 1 else kind.replace('ary', 'arie') + 's'}"
        for kind, count in counts.items()
    )
    return f"claude-mem recalled {kinds} ({' '.join(f'#{hit.item.id}' for hit in found.hits)})"
