"""The config and the ignore files, as they are now."""

from collections.abc import Callable
from pathlib import Path

from ...client.config import Config, load_config
from ...client.errors import MemError
from .ignore import Ignore
from .signatures import signature_of


class Settings:
    def __init__(self, file: Path) -> None:
        self._file, self._signature = file, signature_of(file)
        self.config: Config = load_config(file)
        self.error: MemError | None = None
        self.on_change: Callable[[], None] = lambda: None

    def reload(self) -> None:
        """While the file is wrong, the last good config stays in force."""
        if (signature := signature_of(self._file)) == self._signature:
            return
        try:
            self.config, self.error = load_config(self._file), None
        except MemError as error:
            self.error = error
        self._signature = signature
        self.on_change()

    def ignore(self) -> Ignore:
        return Ignore(self._file.parent)
