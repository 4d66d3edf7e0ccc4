"""Real prompts with their labels, from the data folder."""

import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from benchmarks.replay.history import SET_ASIDE
from claude_mem.tasks.formats import read_to_end
from claude_mem.tasks.records import Message

CONTEXT = 6


@dataclass(frozen=True)
class Prompt:
    project: str
    message: Message
    before: list[Message]
    lasting: list[dict]  # each with a type, a text and keys
    unsure: bool = False


def for_fitting(data: Path) -> list[Prompt]:
    """Each wording once, and nothing of the projects that are set aside."""
    prompts = [*of_transcripts(data), *of_histories(data)]
    return list({prompt.message.text.lower(): prompt for prompt in prompts}.values())


def of_histories(data: Path) -> Iterator[Prompt]:
    for file in sorted((data / "histories").glob("*.jsonl.xz")):
        project = file.name.removesuffix(".jsonl.xz")
        if _is_set_aside(project):
            continue
        labels = {}
        for label in _lines(data / f"histories/labels/{project}.jsonl"):
            labels.setdefault(label["id"], {}).update(label)
        for session in map(json.loads, lzma.decompress(file.read_bytes()).splitlines()):
            said = [
                Message(event["id"], "user", event["text"], 0)
                if event["kind"] == "user"
                else Message(event["id"], "assistant", event["text"], 0, "reply", "assistant")
                for event in session["events"]
                if event["kind"] in ("user", "assistant")
            ]
            for at, message in enumerate(said):
                label = labels.get(message.id[-8:], {})
                if message.role == "user":
                    before = said[max(0, at - CONTEXT) : at]
                    lasting, unsure = label.get("lasting", []), label.get("unsure", False)
                    yield Prompt(project, message, before, lasting, unsure)


def of_transcripts(data: Path) -> Iterator[Prompt]:
    labels = _lines(data / "labels/extraction.jsonl")
    for file, group in groupby(labels, lambda label: label["file"]):
        if _is_set_aside(file):
            continue
        said = _messages(data / "transcripts" / file)
        place = {message.id: at for at, message in enumerate(said)}
        for label in group:
            if label["label"] != "unsure" and (at := place.get(label["uuid"])) is not None:
                lasting = [memory | {"text": memory["gist"]} for memory in label["memories"]]
                yield Prompt(file.split("/")[1], said[at], said[max(0, at - CONTEXT) : at], lasting)


def _is_set_aside(name: str) -> bool:
    return any(project in name for project in SET_ASIDE)


def _lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def _messages(path: Path) -> list[Message]:
    found = {}
    for chunk in read_to_end(path):
        found |= {event.id: event for _, event in chunk.events if isinstance(event, Message)}
    return list(found.values())
