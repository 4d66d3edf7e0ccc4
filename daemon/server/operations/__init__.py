"""The socket's operations. Each is a function whose keyword arguments are the request's fields."""

import inspect
import logging
from collections.abc import Callable
from typing import Any

from packaging.version import InvalidVersion, Version
from pydantic import ConfigDict, ValidationError, create_model

from ....client import protocol
from ....client.errors import MemError, read_only
from ....client.protocol import Json
from ....client.release import RELEASE
from ....tasks.queue import describe, is_disk_full
from ...store.database import is_damage, is_read_only
from ..app import App
from . import (
    activity,
    assistant,
    browse,
    conversation,
    curate,
    erase,
    health,
    lessons,
    link,
    llm,
    projects,
    recall,
    save,
    transfer,
    work,
)

log = logging.getLogger(__name__)


class Operation:
    def __init__(self, function: Callable[..., Json]) -> None:
        self._function = function
        _app, *parameters = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default)
            for one in parameters
        }
        rules = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
        self._request = create_model(function.__name__, __config__=rules, **fields)
        self.fields = self._request.model_fields

    def __call__(self, app: App, fields: Json) -> Json:
        if "cwd" not in self.fields:  # a plugin may send it with everything
            fields.pop("cwd", None)
        try:
            request = self._request.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])[:50] if first["loc"] else "request"
            known = ", ".join(self.fields) or "none"
            advice = (
                f" The fields are: {known}."
                if first["type"] in ("extra_forbidden", "missing")
                else ""
            )
            raise MemError("bad_request", f"`{name}`: {first['msg']}.{advice}") from None
        return self._function(app, **dict(request))


OPERATIONS = {
    "search": Operation(recall.search),
    "context": Operation(recall.context),
    "rules": Operation(recall.rules),
    "hook": Operation(recall.hook),
    "remember": Operation(save.remember),
    "record": Operation(save.record),
    "save": Operation(assistant.save_statement),
    "correct": Operation(assistant.correct),
    "retire": Operation(assistant.retire),
    "estimate": Operation(llm.estimate),
    "get": Operation(browse.get),
    "list": Operation(browse.list_memories),
    "show": Operation(browse.show),
    "sessions": Operation(work.list_sessions),
    "handoff": Operation(work.handoff),
    "review": Operation(browse.review),
    "scopes": Operation(activity.list_scopes),
    "activity": Operation(activity.activity),
    "lessons": Operation(lessons.list_lessons),
    "dismiss": Operation(activity.dismiss),
    "revision": Operation(activity.revision),
    "conversation": Operation(conversation.conversation),
    "edit": Operation(curate.edit),
    "pin": Operation(curate.pin),
    "archive": Operation(curate.archive),
    "restore": Operation(curate.restore),
    "renew": Operation(curate.renew),
    "forget": Operation(erase.forget),
    "wipe": Operation(erase.wipe),
    "export": Operation(transfer.export),
    "import": Operation(transfer.import_file),
    "link": Operation(link.link),
    "unlink": Operation(link.unlink),
    "projects": Operation(projects.projects),
    "merge": Operation(projects.merge),
    "where": Operation(projects.where),
    "ignored": Operation(projects.ignored),
    "status": Operation(health.status),
    "sync": Operation(health.sync),
}


def answer(app: App, request: Json) -> Json:
    """The reply to a request. Every failure is a MemError."""
    fields = {name: value for name, value in request.items() if value is not None}
    op = fields.pop("op", None)
    _check_versions(fields.pop("v", 1), fields.pop("release", RELEASE))
    if not isinstance(op, str) or op not in OPERATIONS:
        raise MemError("unknown_op", f"`op` is one of: {', '.join(OPERATIONS)}.")
    try:
        app.settings.reload()
        if app.settings.error and op != "hook":
            raise MemError(app.settings.error.code, app.settings.error.message)
        reply = OPERATIONS[op](app, fields)
        # A hook has nobody to tell, and these two have it among their problems.
        notice = None if op in ("hook", "status", "sync") else app.backups.recovery.announce()
        return reply | {"notice": notice} if notice else reply
    except MemError:
        raise
    except Exception as error:
        log.error("%s failed: %s", op, describe(error))
        if is_read_only(error):
            raise read_only(app.paths.data) from error
        if is_disk_full(error):
            advice = f"The disk is full or cannot be written. Free some space at {app.paths.data}"
            raise MemError("disk_full", f"{advice}, and try again.") from error
        if is_damage(error):
            advice = "The database is damaged, and is being restored from its last backup."
            raise MemError("damaged", f"{advice} Try again in a moment.") from error
        raise MemError("internal", f"{op} failed. `claude-mem logs` says where.") from error


def _check_versions(version: object, release: object) -> None:
    if version != protocol.VERSION:
        raise MemError("bad_version", f"This daemon speaks protocol version {protocol.VERSION}.")
    if _version(release) > _version(RELEASE):
        raise MemError("outdated", f"This daemon is of release {RELEASE}. Stop it and try again.")


def _version(release: object) -> Version:
    try:
        return Version(str(release)[:50])
    except InvalidVersion:
        return Version("0")
