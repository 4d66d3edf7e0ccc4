"""The record of what was forgotten, which holds none of the text.

It is a file beside the database and is written first, so it outlasts a crash in the middle of
an erasure, a damaged database and an old backup.
"""

import hashlib
import re
import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...tasks.records import PASTED
from ...tasks.text.folding import fold, is_inside_a_letter, origins
from ...tasks.text.sentences import Span, sentence_spans, without_spans
from . import disk

ALWAYS = 1e18
# Before the name of a conversation's first project, which for release 1.0 was its only one.
BEGAN_IN = "began in "
_INSTANT = 0.001  # an export rounds times
_SPACE = re.compile(r"\s")


class Tombstone(BaseModel):
    """A message, action or memory by the digest of its id, or a text by a salted digest."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    of: Literal["message", "memory", "text"]  # an action is named as a message is
    digest: str
    version: Literal[1, 2] = 1
    # The rest is for a text, which is looked for inside others by its length and checksum.
    salt: str = ""
    length: Annotated[int, Field(ge=0, le=10**6)] = 0
    checksum: Annotated[int, Field(ge=0, lt=2**16)] = 0
    whole_words: bool = False
    scope: str | None = None  # a digest of its name; None is every scope
    since: float = -ALWAYS
    before: float = 0  # saying it again later is a new statement

    @classmethod
    def for_id(cls, of: Literal["message", "memory"], uid: str) -> "Tombstone":
        return cls(of=of, digest=_digest(uid), version=2)

    @classmethod
    def for_text(cls, text: str, scope: str | None, whole_words: bool = False) -> "Tombstone":
        """Whenever it was said."""
        folded, salt = fold(text).strip(), secrets.token_hex(8)
        return cls(
            of="text",
            digest=_digest(salt + folded),
            version=2,
            salt=salt,
            length=len(folded),
            checksum=int(_running_sums(folded)[-1]),
            whole_words=whole_words,
            scope=scope and _digest(scope),
            before=ALWAYS,
        )

    def until(self, time: float) -> "Tombstone":
        return self.model_copy(update={"before": time})

    def only_at(self, time: float) -> "Tombstone":
        return self.model_copy(update={"since": time - _INSTANT, "before": time + _INSTANT})


class Forgotten:
    """Answers whether something is covered by a set of tombstones."""

    def __init__(self, tombstones: Iterable[Tombstone] = ()) -> None:
        self._ids: dict[tuple[str, str], int] = {}  # each with its version
        self._texts: dict[str | None, list[Tombstone]] = defaultdict(list)
        self._learn(tombstones)

    def __contains__(self, stone: Tombstone) -> bool:
        if stone.of == "text":
            return stone in self._texts.get(stone.scope, ())
        return self._ids.get((stone.of, stone.digest)) in (1, stone.version)

    def covers_message(self, uid: str) -> bool:
        return bool(self._ids) and (
            ("message", _digest(uid)) in self._ids
            or (uid.endswith(PASTED) and self.covers_turn(uid))
        )

    def covers_turn(self, uid: str) -> bool:
        """Release 1.0 erased this message. It could not name what it did not yet read with it."""
        return self._ids.get(("message", _digest(uid.partition(PASTED)[0]))) == 1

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

    def first_free(self, text: str, scope_names: Collection[str], time: float) -> float:
        """The first time, from this one on, at which saying the text is a new statement."""
        ends = (stone.before + _INSTANT for stones in self._texts.values() for stone in stones)
        times = [time, *sorted(end for end in ends if time < end < ALWAYS)]
        return next((one for one in times if not any(self.find(text, scope_names, one))), time)

    def find(self, text: str, scope_names: Collection[str], time: float) -> Iterator[Span]:
        if not self._texts:
            return
        stones = [
            stone
            for name in ("", *scope_names)
            for stone in self._texts.get(_digest(name.removeprefix(BEGAN_IN)) if name else None, ())
            if stone.since <= time <= stone.before
            and stone.length
            and (stone.version == 1 or not name.startswith(BEGAN_IN))
        ]
        if old := [stone for stone in stones if stone.version == 1]:
            yield from _spans(_fold_as_version_1(text), old)
        if new := [stone for stone in stones if stone.version > 1]:
            folded = fold(text)
            spans = [
                span for span in _spans(folded, new) if not is_inside_a_letter(folded, span[1])
            ]
            at = origins(text).tolist() if spans else []
            yield from ((at[start], at[end - 1] + 1) for start, end in spans)

    def _learn(self, tombstones: Iterable[Tombstone]) -> None:
        for stone in tombstones:
            if stone.of == "text":
                self._texts[stone.scope].append(stone)
            elif stone not in self:
                self._ids[stone.of, stone.digest] = stone.version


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

    def add(self, given: Iterable[Tombstone]) -> None:
        if not (tombstones := [stone for stone in dict.fromkeys(given) if stone not in self]):
            return
        lines = "".join(f"\n{stone.model_dump_json(exclude_defaults=True)}" for stone in tombstones)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(lines)
        disk.flush(self._path)
        disk.flush(self._path.parent)
        self._learn(tombstones)
        self.count += len(tombstones)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _spans(folded: str, stones: list[Tombstone]) -> Iterator[Span]:
    sums = _running_sums(folded)
    for stone in (stone for stone in stones if stone.length <= len(folded)):
        checksums = sums[stone.length :] - sums[: -stone.length]
        for start in np.flatnonzero(checksums == stone.checksum).tolist():
            end = start + stone.length
            inside_a_word = _joins(folded, start) or _joins(folded, end)
            if _digest(stone.salt + folded[start:end]) == stone.digest and not (
                stone.whole_words and inside_a_word
            ):
                yield start, end


def _fold_as_version_1(text: str) -> str:
    """Without letter case or kinds of space, and with every character where it was."""
    return _SPACE.sub(" ", text.replace("İ", "i").lower().replace("ς", "σ"))


def _running_sums(text: str) -> NDArray[np.uint16]:
    """The difference of two is the checksum of what lies between."""
    codes = np.frombuffer(f"\0{text}".encode("utf-32-le"), np.uint32)
    return np.cumsum((codes * codes * np.uint32(2_654_435_761)) >> 16, dtype=np.uint16)


def _joins(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
