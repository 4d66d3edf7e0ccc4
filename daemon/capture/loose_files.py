"""Transcripts in folders that are too large or too foreign to walk: OpenCode's and Aider's."""

import os

from ...client.paths import opencode_databases
from ...tasks.formats.aider import FILE_NAME as AIDER_HISTORY
from ..store import scopes
from ..store.database import Database
from .repositories import find_repository


class LooseFiles:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folders = -1
        self._histories: set[str] = set()

    def paths(self, *, afresh: bool = False) -> set[str]:
        """Where they may be: Aider keeps its history at the top of each repository."""
        with self._database.read() as db:
            count = scopes.count_folders(db)
            known = scopes.folders(db) if afresh or count != self._folders else None
        if known is not None:
            folders = (one for listed in known.values() for one in listed if os.path.isdir(one))
            repositories = filter(None, map(find_repository, folders))
            tops = {top for one in repositories for top in (one.root, one.main)}
            self._folders, self._histories = count, {f"{top}/{AIDER_HISTORY}" for top in tops}
        return {*self._histories, *map(os.path.realpath, opencode_databases())}
