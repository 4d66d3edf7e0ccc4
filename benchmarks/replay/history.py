"""A project's whole history, with its labels."""

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from claude_mem.client.protocol import Json

# Nothing is fitted on these, and nobody reads them: they give scores alone.
SET_ASIDE = ("chkit", "agentv", "monodreams", "meow", "FLITS")
SUFFIX = ".jsonl.xz"


@dataclass(frozen=True)
class History:
    name: str
    sessions: list[Json]
    labels: dict[str, Json]

    @classmethod
    def load(cls, data: Path, name: str) -> Self:
        with lzma.open(data / "histories" / f"{name}{SUFFIX}", "rt", encoding="utf-8") as lines:
            sessions = [json.loads(line) for line in lines]
        labels: dict[str, Json] = {}
        with (data / "histories/labels" / f"{name}.jsonl").open(encoding="utf-8") as lines:
            for label in map(json.loads, lines):
                labels.setdefault(label.pop("id"), {}).update(label)
        return cls(name, sessions, labels)

    def label(self, event: Json) -> Json:
        return self.labels.get(short(event["id"]), {})


def names(data: Path) -> list[str]:
    return sorted(path.name.removesuffix(SUFFIX) for path in data.glob(f"histories/*{SUFFIX}"))


def is_set_aside(name: str) -> bool:
    return name.endswith(SET_ASIDE)


def short(id: str) -> str:
    """An event's id as the labels give it."""
    return id[-8:]


def is_failed_command(event: Json) -> bool:
    return event["kind"] == "tool" and event["error"] and "command" in event["input"]
