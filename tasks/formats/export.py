"""Reads a history that the user hands over: a web app's, OpenCode's, SpecStory's or Aider's."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from ..records import Event, Message, Session, TakenBack
from . import aider, opencode, specstory
from .archive import NotAnExport, conversations
from .chatgpt import ChatGpt
from .claude_ai import ClaudeAi
from .fields import Record
from .reader import Source
from .transcript import read_to_end

_WEB_APPS = (ClaudeAi, ChatGpt)
_SAMPLE_BYTES = 4096


def read_export(path: Path, own: bool = False) -> Iterator[tuple[Session, Message | TakenBack]]:
    """Refuses a file of another kind at once. Damage is raised when the reading reaches it.

    A history that came with a repository may be a teammate's, unless it is said to be one's `own`.
    """
    path = path.absolute()
    events: Iterator[tuple[Session, Event]]
    if histories := [one for file in _files(path) if (one := _history(file, own=own))]:
        events = chain.from_iterable(histories)
    elif not path.is_dir() and (fault := _fault(_start(path))):
        raise ValueError(f"{path} {fault}")
    else:
        found = conversations(path)
        first = list(islice(found, 1))
        if first and not any(app.recognises(first[0]) for app in _WEB_APPS):
            raise NotAnExport(f"{path} is not an export of Claude.ai or ChatGPT.")
        events = _web_app(chain(first, found), Source(path, path.stat().st_mtime))
    return ((session, e) for session, e in events if isinstance(e, Message | TakenBack))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    patterns = ("*.md", "*.json", "history/*.md", f"{specstory.FOLDER}/history/*.md")
    return sorted(each for pattern in patterns for each in path.glob(pattern) if each.is_file())


def _history(path: Path, *, own: bool) -> Iterator[tuple[Session, Event]] | None:
    if specstory.is_history(start := _start(path)):
        return specstory.read_history(path, own=own)
    if aider.is_history(start):
        return _aider(path, own=own)
    return opencode.read_export(path) if opencode.is_export(start) else None


def _fault(start: bytes) -> str:
    if not start.strip():
        return "is empty. Export it again."
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "is UTF-16 text, as PowerShell's > writes. Save it as UTF-8."
    return ""


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_SAMPLE_BYTES)


def _web_app(found: Iterator[Record], source: Source) -> Iterator[tuple[Session, Event]]:
    for conversation in found:
        for app in _WEB_APPS:
            if app.recognises(conversation):
                reader = app().begin(source)
                reader.read(conversation)
                yield from reader.events


def _aider(path: Path, *, own: bool) -> Iterator[tuple[Session, Event]]:
    for chunk in read_to_end(path):
        if chunk.problem and not chunk.more:
            raise ValueError(f"{path}: {chunk.problem}")
        for session, event in chunk.events:
            if own and isinstance(event, Message) and event.author == "other":
                event = replace(event, author=aider.own_author(event))
            yield session, event
