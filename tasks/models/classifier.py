"""What a sentence is, for extraction and recall."""

from dataclasses import dataclass
from pathlib import Path

from ..records import Activity, MemoryType, Message
from .serving import Embedder

BASE_MODEL = "ibm-granite/granite-embedding-107m-multilingual"


@dataclass(frozen=True)
class Reading:
    lasts: float
    type: MemoryType
    everywhere: float
    activities: dict[Activity, float]


class Classifier:
    def __init__(self, cache: Path) -> None:
        self.embedder = Embedder(BASE_MODEL, cache)

    def read(self, text: str) -> Reading:
        from ..extract import extract

        found = extract(Message("", "user", text, 0), [], self)
        return Reading(float(bool(found)), found[0].type if found else "fact", 0.0, {})
