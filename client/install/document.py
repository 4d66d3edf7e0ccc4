"""The text of a settings file, which is edited in place so that all else in it stays."""

from abc import ABC, abstractmethod
from typing import Any

from ..protocol import Json

Keys = tuple[str | int, ...]


class Document(ABC):
    """`remove` undoes a `put` byte for byte. Text that cannot be read raises ValueError."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"

    @abstractmethod
    def data(self) -> Json: ...

    @abstractmethod
    def put(self, keys: Keys, value: Any) -> None:
        """Set a value, adding the containers on the way. An index past the end appends."""

    @abstractmethod
    def remove(self, keys: Keys) -> None:
        """Remove a value, and the containers that were added for it."""

    def was_empty(self) -> bool:
        """Whether it held nothing before our first `put`."""
        return False

    def object_at(self, *keys: str) -> Json:
        found = self.data()
        for key in keys:
            if not isinstance(found := found.get(key, {}), dict):
                raise ValueError(f"`{key}` should hold names and their values")
        return found
