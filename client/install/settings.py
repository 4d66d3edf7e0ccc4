"""One settings file of an assistant, and our entries in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..errors import MemError
from .document import Document
from .entries import Entry
from .files import Footprint
from .json_document import JsonDocument
from .script_document import ScriptDocument
from .toml_document import TomlDocument

Action = Literal["add", "remove"]
BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class Settings:
    path: Path
    entries: list[Entry]
    comments: bool = False  # in JSON

    def plan(self, action: Action) -> list[Entry]:
        """The entries that the action would change."""
        with self.reading() as document:
            changed = self._change(document, action)
            if changed and self.path.exists() and not os.access(self.path, os.W_OK):
                raise ValueError("it is read-only")
            return changed

    def apply(self, action: Action, footprint: Footprint) -> None:
        """Reads the file anew: a running assistant may have saved it since the plan."""
        with self._explaining():
            mark, document = self._read(footprint.empties(self.path))
            if not self._change(document, action):
                return
            if isinstance(document, ScriptDocument) and not document.text:
                return footprint.delete(self.path)
            document.data()  # never write what cannot be read
            footprint.write(self.path, mark + document.text)

    @contextmanager
    def reading(self) -> Iterator[Document]:
        with self._explaining():
            yield self._read({})[1]

    def _read(self, empties: dict[str, str]) -> tuple[str, Document]:
        whole = self.path.read_bytes().decode() if self.path.exists() else ""
        mark = BYTE_ORDER_MARK if whole.startswith(BYTE_ORDER_MARK) else ""
        text = whole.removeprefix(mark)
        if self.path.suffix == ".toml":
            return mark, TomlDocument(text)
        if self.path.suffix == ".js":
            return "", ScriptDocument(text)
        return mark, JsonDocument(text, comments=self.comments, empties=empties)

    def _change(self, document: Document, action: Action) -> list[Entry]:
        changed = []
        for entry in self.entries:
            before = document.text
            (entry.add if action == "add" else entry.remove)(document)
            if document.text != before:
                changed.append(entry)
        return changed

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            raise self._unusable("it is not UTF-8 text") from error
        except (ValueError, RecursionError) as error:
            raise self._unusable(str(error)) from error
        except OSError as error:
            raise self._unusable(str(error.strerror)) from error

    def _unusable(self, reason: str) -> MemError:
        message = f"Cannot use {self.path}: {reason}. It is untouched. Mend it and try again."
        return MemError("bad_settings", message)
