"""TOML. A table is appended and cut out as text where it can be, as tomlkit moves blank lines."""

import tomllib
from collections.abc import Callable
from typing import Any

import tomlkit

from ..protocol import Json
from ..syntax import explained
from .document import Document, Keys


class TomlDocument(Document):
    """Its keys are a group and a name, and its values are tables."""

    def data(self) -> Json:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise ValueError(explained(error, self.text)) from error

    def put(self, keys: Keys, value: Any) -> None:
        group, name = keys

        def change(root: Any) -> None:
            root.setdefault(group, {})[name] = value

        self._edit(change, self._without(keys) + self._block(keys, value))

    def remove(self, keys: Keys) -> None:
        group, name = keys
        self._edit(lambda root: root[group].pop(name), self._without(keys))

    def _edit(self, change: Callable[[Any], object], as_text: str) -> None:
        change(wanted := self.data())
        if not _means(as_text, wanted):
            change(document := tomlkit.parse(self.text))
            if not _means(as_text := document.as_string(), wanted):
                raise ValueError("its layout does not let a table be changed safely")
        self.text = as_text

    def _without(self, keys: Keys) -> str:
        group, name = map(str, keys)
        table = self.object_at(group).get(name)
        return self.text.replace(self._block(keys, table), "", 1) if table else self.text

    def _block(self, keys: Keys, table: Json) -> str:
        group, name = map(str, keys)
        return ("\n" + tomlkit.dumps({group: {name: table}})).replace("\n", self.newline)


def _means(text: str, wanted: Json) -> bool:
    def filled(root: Json) -> Json:
        return {key: value for key, value in root.items() if value != {}}

    try:
        return filled(tomllib.loads(text)) == filled(wanted)
    except tomllib.TOMLDecodeError:
        return False
