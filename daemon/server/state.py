"""What jobs and operations share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...client.config import Config, load_config
from ...client.errors import MemError
from ...client.paths import Paths
from ..capture.ignore import Ignore
from ..capture.signatures import stamp_of
from ..index.models import Models
from ..index.tables import Shelves
from ..recall.cache import ResultCache
from ..store.backups import Backups
from ..store.notes import Notes
from ..store.tombstones import Tombstones

GIVE_WAY_SECONDS = 0.1


class State:
    def __init__(self, paths: Paths) -> None:
        self.paths = paths
        self._config_stamp = stamp_of(paths.config)
        self.config: Config = load_config(paths.config)
        self.config_error: MemError | None = None
        self.on_config_change: Callable[[], None] = lambda: None
        self.backups = Backups(paths.data)
        self.database = self.backups.open_database()
        self.notes = Notes(self.database)
        self.tombstones = Tombstones(paths.data / "forgotten.jsonl")
        self.models = Models(paths.models)
        self.shelves = Shelves()
        self.results = ResultCache()
        # Held from reading the rows that a change rests on to committing it. So nothing that
        # is forgotten can be written back by a job that read it just before.
        self.changing = threading.RLock()
        self._queries = 0
        self._query_ended = threading.Condition()

    def reload_config(self) -> None:
        """While the file is wrong, the last good config stays in force."""
        if (stamp := stamp_of(self.paths.config)) == self._config_stamp:
            return
        try:
            self.config, self.config_error = load_config(self.paths.config), None
        except MemError as error:
            self.config_error = error
        self._config_stamp = stamp
        self.on_config_change()

    def ignore(self) -> Ignore:
        """The ignore files as they are now."""
        return Ignore(self.paths.config.parent)

    @contextmanager
    def querying(self) -> Iterator[None]:
        with self._query_ended:
            self._queries += 1
        try:
            yield
        finally:
            with self._query_ended:
                self._queries -= 1
                self._query_ended.notify_all()

    def give_way(self) -> None:
        """Let running queries finish before the next piece of background work."""
        with self._query_ended:
            self._query_ended.wait_for(lambda: not self._queries, GIVE_WAY_SECONDS)
