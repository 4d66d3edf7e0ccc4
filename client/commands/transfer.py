"""export and import."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import IO

import click

from ..connection import request
from ..protocol import Json
from ..terminal import counted, note, say, say_json
from . import options
from .progress import waiting


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--output", "-o", type=click.Path(dir_okay=False), help="FILE, as a flag.")
@click.option("--format", "format_", type=click.Choice(["jsonl", "markdown"]), default="jsonl")
@click.option("--json", is_flag=True, expose_value=False, help="JSON Lines, which is the default.")
def export(file: str | None, output: str | None, format_: str) -> None:
    """Write everything as JSON Lines, or the memories as Markdown.

    \b
    Example:
      claude-mem export memory.jsonl
      claude-mem export --format markdown > memories.md
    """
    os.umask(0o077)
    target = output or file or "-"
    write = _write_markdown if format_ == "markdown" else _write_lines
    if target == "-" or (os.path.exists(target) and not os.path.isfile(target)):
        with click.open_file(target, "w", encoding="utf-8") as stream:
            return write(stream)
    # An earlier export stays whole until this one is.
    unfinished = f"{target}.part"
    try:
        with open(unfinished, "w", encoding="utf-8") as stream:
            write(stream)
        os.replace(unfinished, target)
    finally:
        if os.path.exists(unfinished):
            os.unlink(unfinished)
    note(f"Wrote {target}. It holds your conversations, and `forget` cannot reach it.")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, resolve_path=True))
@click.option("--mine", is_flag=True, help="A history in a repository is your own, no teammate's.")
@click.option("--partial", is_flag=True, help="Import what there is of an incomplete export.")
@options.as_json
def import_file(file: str, mine: bool, partial: bool, as_json: bool) -> None:
    """Merge in an export of claude-mem, Claude.ai, ChatGPT or OpenCode, or SpecStory's history.

    \b
    Example:
      claude-mem import memory.jsonl
      claude-mem import --mine .specstory/history
    """
    with waiting("Importing"):
        reply = request("import", path=file, mine=mine, partial=partial)
    if as_json:
        return say_json(reply)
    memories, messages = counted(reply["memories"], "memory"), counted(reply["messages"], "message")
    say(f"Added {messages} and {memories}.")
    if reply["note"]:
        note(reply["note"])


def _records() -> Iterator[Json]:
    page = request("export")
    yield from page["records"]
    while page["next"]:
        page = request("export", after=page["next"])
        yield from page["records"]


def _write_lines(stream: IO[str]) -> None:
    stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in _records())


def _write_markdown(stream: IO[str]) -> None:
    memories = request("list", all=True, status="any", limit=0)["memories"]
    stream.write("# Memories\n")
    for scope, in_scope in _grouped(memories, "scope"):
        stream.write(f"\n## {_as_text(scope)}\n")
        for type_, of_type in _grouped(in_scope, "type"):
            stream.write(f"\n### {type_.capitalize()}\n\n")
            for memory in of_type:
                status = "" if memory["status"] == "active" else f" ({memory['status']})"
                stream.write(f"- {memory['time'][:10]}{status}: {_as_text(memory['text'])}\n")


def _grouped(memories: Iterable[Json], field: str) -> Iterator[tuple[str, Iterator[Json]]]:
    return groupby(sorted(memories, key=lambda one: one[field]), key=lambda one: one[field])


def _as_text(text: str) -> str:
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "\\<[*`"})
