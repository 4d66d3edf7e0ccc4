"""Reads a history that the user hands over: a web app's, OpenCode's, SpecStory's or Aider's."""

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
from .transcript import read_transcript

_WEB_APPS = (ClaudeAi, ChatGpt)
_SAMPLE_BYTES = 4096


def read_export(path: Path, own: bool = False) -> Iterator[tuple[Session, Message | TakenBack]]:
    """Refuses a file of another kind at once. Damage is raised when the reading reaches it.

    A history that came with a repository may be a teammate's, unless it is said to be one's `own`.
    """
    path = path.absolute()
    events: Iterator[tuple[Session, Event]]
    if stories := [each for each in _markdown(path) if specstory.is_history(_start(each))]:
        events = chain.from_iterable(specstory.read_history(each, own=own) for each in stories)
    elif not path.is_dir() and aider.is_history(_start(path)):
        events = _aider(path, own=own)
    elif not path.is_dir() and opencode.is_export(_start(path)):
        events = opencode.read_export(path)
    else:
        found = conversations(path)
        first = list(islice(found, 1))
        if first and not any(app.recognises(first[0]) for app in _WEB_APPS):
            raise NotAnExport(f"{path} is not an export of Claude.ai or ChatGPT.")
        events = _web_app(chain(first, found), Source(path, path.stat().st_mtime))
    return ((session, e) for session, e in events if isinstance(e, Message | TakenBack))


def _markdown(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    patterns = ("*.md", "history/*.md", f"{specstory.FOLDER}/history/*.md")
    return sorted(each for pattern in patterns for each in path.glob(pattern) if each.is_file())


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
    cursor, more = None, True
    while more:
        chunk = read_transcript(path, cursor)
        cursor, more = chunk.cursor, chunk.more
        for session, event in chunk.events:
            if own and isinstance(event, Message) and event.author == "other":
                event = replace(event, author=aider.own_author(event))
            yield session, event
