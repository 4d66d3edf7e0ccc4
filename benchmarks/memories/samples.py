"""Memories and summaries beside what they were made of, for somebody else to judge."""

import contextlib
import random
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Home
from claude_mem.client.protocol import Json
from claude_mem.daemon.store import memories, messages
from claude_mem.daemon.store.sessions import STRETCH

COUNTS = {"memories": 100, "summaries": 50}
LONGEST_SOURCE, LONGEST_PROMPT = 3600, 500  # characters

Sample = tuple[str, str]  # the file that it is for, and its text


def of(home: Home, listed: list[Json]) -> Iterator[Sample]:
    """Without suggestions and cures."""
    with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db:
        for one in listed:
            if one["status"] != "active" or one["suggested"] or one["origin"] == "work":
                continue
            sources = [messages.get(db, id) for id in memories.sources_of(db, int(one["id"]))]
            if one["type"] == "summary":
                yield "summaries", _section("Summary", one["text"]) + _stretch(sources)
            else:
                before = messages.preceding(db, sources[0], 1)
                yield (
                    "memories",
                    _section(f"Memory ({one['type']})", one["text"])
                    + "".join(_section("Said before", it.message.text[-500:]) for it in before)
                    + _section("Source", sources[0].message.text),
                )


def write(samples: list[Sample], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, count in COUNTS.items():
        texts = [text for kind, text in samples if kind == name]
        chosen = random.Random(0).sample(texts, min(count, len(texts)))
        numbered = "".join(f"## {number}\n\n{text}" for number, text in enumerate(chosen, 1))
        heading = f"# {len(chosen)} of {len(texts)} {name}, at random\n\n"
        (folder / f"{name}.md").write_text(heading + numbered, encoding="utf-8")


def _stretch(sources: list[messages.Stored]) -> str:
    # A prompt in the stretch's last turn belongs to the next summary.
    first = sources[0].turn
    asked = [
        one.message
        for one in sources
        if one.message.role == "user" or one.message.kind == "plan"
        if one.turn == first or (one.turn + 1) % STRETCH
    ]
    replies = [one.message.text for one in sources if one.message.kind == "reply"]
    prompts = "".join(_section(one.kind.title(), one.text, LONGEST_PROMPT) for one in asked)
    return prompts + _section("Last reply", "".join(replies[-1:]))


def _section(name: str, text: str, longest: int = LONGEST_SOURCE) -> str:
    if len(text) > longest:
        text = f"{text[: longest * 5 // 6]} […] {text[-longest // 6 :]}"
    return f"{name}:\n" + "".join(f"> {line}\n" for line in text.splitlines()) + "\n"
