"""The record of what was forgotten, which holds none of the text.

It is a file beside the database and is written first, so it outlasts a crash in the middle of
an erasure, a damaged database and an old backup.
"""

import hashlib
import os
import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...tasks.text.sentences import Span, sentence_spans, without_spans

_SPACE = re.compile(r"\s")


class Tombstone(BaseModel):
    """A message or a memory by the digest of its id, or a text by a salted digest."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    of: Literal["message", "memory", "text"]
    digest: str
    # The rest is for a text, which is looked for inside others by its length and checksum.
    salt: str = ""
    length: Annotated[int, Field(ge=0, le=10**6)] = 0
    checksum: Annotated[int, Field(ge=0, lt=2**16)] = 0
    whole_words: bool = False
    scope: str | None = None  # a digest of its name; None is every scope
    before: float = 0  # saying it again later is a new statement

    @classmethod
    def for_id(cls, of: Literal["message", "memory"], uid: str) -> "Tombstone":
        return cls(of=of, digest=_digest(uid))

    @classmethod
    def for_text(
        cls, text: str, scope: str | None, before: float, whole_words: bool
    ) -> "Tombstone":
        folded, salt = _fold(text), secrets.token_hex(8)
        return cls(
            of="text",
            digest=_digest(salt + folded),
            salt=salt,
            length=len(folded),
            checksum=int(_running_sums(folded)[-1]),
            whole_words=whole_words,
            scope=scope and _digest(scope),
            before=before,
        )


class Forgotten:
    """Answers whether something is covered by a set of tombstones."""

    def __init__(self, tombstones: Iterable[Tombstone] = ()) -> None:
        self._ids: set[tuple[str, str]] = set()
        self._texts: dict[str | None, list[Tombstone]] = defaultdict(list)
        self._learn(tombstones)

    def covers_message(self, uid: str) -> bool:
        return bool(self._ids) and ("message", _digest(uid)) in self._ids

    def covers_memory(self, uid: str) -> bool:
        return ("memory", _digest(uid)) in self._ids

    def strip(self, text: str, scope_names: Collection[str], time: float) -> str:
        """A text without the sentences that hold something forgotten."""
        while found := list(self.find(text, scope_names, time)):
            touched = np.zeros(len(text), bool)
            for start, end in found:
                touched[start:end] = True
            spans = [
                (start, end) for start, end in sentence_spans(text) if touched[start:end].any()
            ]
            text = without_spans(text, spans)
        return text

    def find(self, text: str, scope_names: Collection[str], time: float) -> Iterator[Span]:
        if not self._texts:
            return
        stones = [
            stone
            for scope in (None, *map(_digest, scope_names))
            for stone in self._texts.get(scope, ())
            if time <= stone.before and 0 < stone.length <= len(text)
        ]
        if not stones:
            return
        folded = _fold(text)
        sums = _running_sums(folded)
        for stone in stones:
            checksums = sums[stone.length :] - sums[: -stone.length]
            for start in np.flatnonzero(checksums == stone.checksum).tolist():
                end = start + stone.length
                inside_a_word = _joins(folded, start) or _joins(folded, end)
                if _digest(stone.salt + folded[start:end]) == stone.digest and not (
                    stone.whole_words and inside_a_word
                ):
                    yield start, end

    def _learn(self, tombstones: Iterable[Tombstone]) -> None:
        for stone in tombstones:
            if stone.of == "text":
                self._texts[stone.scope].append(stone)
            else:
                self._ids.add((stone.of, stone.digest))


class Tombstones(Forgotten):
    """All of them, kept in their file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        super().__init__()
        self.count = 0
        for stone in self.read():
            self._learn([stone])
            self.count += 1

    def read(self) -> Iterator[Tombstone]:
        if self._path.exists():
            with self._path.open("rb") as file:
                for line in file:
                    try:
                        yield Tombstone.model_validate_json(line)
                    except ValidationError:  # cut short by a crash, and never acknowledged
                        continue

    def add(self, tombstones: Collection[Tombstone]) -> None:
        lines = "".join(f"\n{stone.model_dump_json(exclude_defaults=True)}" for stone in tombstones)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(lines)
            file.flush()
            os.fsync(file.fileno())
        self._learn(tombstones)
        self.count += len(tombstones)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _fold(text: str) -> str:
    """Without letter case or kinds of space, and with every character where it was."""
    return _SPACE.sub(" ", text.replace("İ", "i").lower().replace("ς", "σ"))


def _running_sums(text: str) -> NDArray[np.uint16]:
    """The difference of two is the checksum of what lies between."""
    codes = np.frombuffer(f"\0{text}".encode("utf-32-le"), np.uint32)
    return np.cumsum((codes * codes * np.uint32(2_654_435_761)) >> 16, dtype=np.uint16)


def _joins(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
