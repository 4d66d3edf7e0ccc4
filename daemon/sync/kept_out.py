"""What stays on this machine: the projects that are kept out, and what ignore files hide."""

import os
from functools import cached_property

from ..capture.projects import PROJECT
from ..capture.repositories import normalize_remote
from ..capture.settings import Settings
from ..store import scopes, sessions
from ..store.database import Connection


class KeptOut:
    """As it is within one transaction. It is neither sent nor taken."""

    def __init__(self, db: Connection, settings: Settings) -> None:
        self._db, self._ignore = db, settings.ignore()
        self._listed = settings.config.local_projects
        self._verdicts: dict[str, bool] = {}

    def covers_scope(self, name: str) -> bool:
        kind, _, uid = name.partition(":")
        if kind == "session":
            return any(map(self.covers_part, sessions.parts(self._db, uid)))
        if name not in self._verdicts:
            self._verdicts[name] = any(self._names(one, name) for one in self._listed)
        return self._verdicts[name]

    def covers_session(
        self, scope: str, cwd: str | None, uid: str, path: str | None = None
    ) -> bool:
        return self.covers_scope(scope) or self._ignore.hides(cwd, uid, path)

    def covers_part(self, part: sessions.Stored) -> bool:
        scope = scopes.name_of(self._db, part.scope)
        return self.covers_session(scope, part.cwd, part.uid, part.path)

    def hides_project(self, name: str) -> bool:
        """It is ignored wherever it is checked out."""
        return name in self._folders and all(map(self._ignore.hides, self._folders[name]))

    def unmatched(self) -> list[str]:
        """The entries of `local_projects` that name nothing, and so may be mistyped."""
        known = [*self._folders, *scopes.names_in_use(self._db)] if self._listed else []
        return [
            one
            for one in self._listed
            if not (os.path.isabs(one) and os.path.isdir(one))
            and not any(self._names(one, name) for name in known)
        ]

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        return scopes.folders(self._db)

    def _names(self, listed: str, scope: str) -> bool:
        """By a name or address that it has or had, or by a folder at or above one of its own."""
        given, latest = listed.removeprefix(PROJECT), scopes.latest_name(self._db, scope)
        names = [scope, *scopes.names_around(self._db, scopes.find(self._db, latest) or 0, None)]
        bare = [name.removeprefix(PROJECT) for name in names]
        if not os.path.isabs(given):
            return (normalize_remote(given) or given.rstrip("/").lower()) in map(str.lower, bare)
        top = os.path.realpath(given).rstrip("/") + "/"
        return any(f"{path}/".startswith(top) for path in [*bare, *self._folders.get(latest, [])])
