"""A memory's words, before it is described."""

from dataclasses import dataclass

from ..records import MemoryType

LONGEST = 40  # words


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    quotes: tuple[tuple[str, str], ...]
    confidence: float = 0.0
    type: MemoryType | None = None  # where it is known without reading the text
