"""The labelled prompts, each with the turns before it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from claude_mem.tasks.admit import admit
from claude_mem.tasks.formats import read_transcript
from claude_mem.tasks.records import Message

SETS = Path(__file__).parent / "sets"
CONTEXT = 6


@dataclass(frozen=True)
class Prompt:
    repository: str
    message: Message
    before: list[Message]
    durable: bool
    keys: list[list[str]]  # for each memory that it should give, words of that memory


def labels(data: Path) -> list[dict]:
    lines = (data / "labels/extraction.jsonl").read_text().splitlines()
    return [label for label in map(json.loads, lines) if label["label"] != "unsure"]


def prompts(data: Path) -> Iterator[Prompt]:
    for file, group in groupby(labels(data), lambda label: label["file"]):
        said = messages(data / "transcripts" / file)
        place = {message.id: at for at, message in enumerate(said)}
        for label in group:
            at = place.get(label["uuid"])
            yield Prompt(
                repository=file.split("/")[1],
                message=Message(label["uuid"], "user", "", 0) if at is None else said[at],
                before=said[max(0, (at or 0) - CONTEXT) : at or 0],
                durable=label["label"] == "durable",
                keys=[memory["keys"] for memory in label["memories"]],
            )


def messages(path: Path) -> list[Message]:
    found, cursor, more = {}, None, True
    while more:
        chunk = read_transcript(path, cursor)
        cursor, more = chunk.cursor, chunk.more
        for _, event in chunk.events:
            if isinstance(event, Message) and (text := admit(event.text)):
                found[event.id] = Message(event.id, event.role, text, event.time, event.kind)
    return list(found.values())


def written(name: str) -> list[str]:
    """The lines of one of our own sets."""
    lines = (SETS / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
