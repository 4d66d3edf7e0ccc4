"""A Claude.ai data export: a ZIP that holds conversations.json, or that file alone."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO

from ..records import PASTED, Message, Session, TakenBack
from .fields import Record, mappings, name, prose, seconds, string
from .reader import Reader, Source

MAX_EXPORT_BYTES = 4 << 30  # of conversations.json, unpacked
MAX_CONVERSATION_CHARS = 64 << 20  # one conversation at a time is in memory

_FILE_NAME = "conversations.json"
_READ_CHARS = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_SEPARATOR = re.compile(r"[\s,]*")
_UNSUPPORTED_BLOCK = "```\nThis block is not supported on your current device yet.\n```"


class NotAnExport(ValueError):
    """The file is of another kind."""


class _TooLarge(ValueError):
    """The file is past a limit."""


@dataclass
class ClaudeAi(Reader):
    client = "claude-ai"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "chat_messages" in record and bool(name(record.get("uuid")))

    def read(self, record: Record) -> None:
        self.session = name(record.get("uuid"))
        self.note_time(record.get("created_at"))
        messages = mappings(record.get("chat_messages"))
        abandoned = _abandoned(messages, name(record.get("current_leaf_message_uuid")))
        self.take_back(id + part for id in abandoned for part in ("", PASTED))
        for message in messages:
            if name(message.get("uuid")) in abandoned:
                continue
            self.note_time(message.get("created_at"))
            text = prose(message.get("content")) or string(message.get("text"))
            id = name(message.get("uuid")) or self.next_id()
            if message.get("sender") == "human":
                self.say(id, "prompt", text)
            elif message.get("sender") == "assistant":
                self.say(id, "reply", text.replace(_UNSUPPORTED_BLOCK, ""))


def _abandoned(messages: list[Record], leaf: str) -> dict[str, str]:
    """The messages that an edit or a retry left behind, each to its parent."""
    latest = sorted(messages, key=lambda message: seconds(message.get("created_at")) or 0)
    parents = {name(m.get("uuid")): name(m.get("parent_message_uuid")) for m in latest}
    if not all(map(all, parents.items())) and not any(p in parents for p in parents.values() if p):
        return {}  # older exports are plain lists
    leaf = leaf if leaf in parents else next(reversed(parents), "")
    while leaf in parents:
        leaf = parents.pop(leaf)
    return parents


def read_export(path: Path) -> Iterator[tuple[Session, Message | TakenBack]]:
    """Refuses a file of another kind at once. Damage is raised when the reading reaches it."""
    conversations = _conversations(path)
    first = list(islice(conversations, 1))
    if first and not ClaudeAi.recognises(first[0]):
        raise NotAnExport(f"{path} is not a Claude.ai export: it holds no chat_messages.")
    return _messages(chain(first, conversations), Source(path, path.stat().st_mtime))


def _messages(
    conversations: Iterator[Record], source: Source
) -> Iterator[tuple[Session, Message | TakenBack]]:
    for conversation in filter(ClaudeAi.recognises, conversations):
        reader = ClaudeAi().begin(source)
        reader.read(conversation)
        yield from (
            (session, e) for session, e in reader.events if isinstance(e, Message | TakenBack)
        )


def _conversations(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        try:
            text = io.TextIOWrapper(_unpacked(file, path), "utf-8-sig", errors="replace")
            yield from _array(text, path)
        except (NotAnExport, _TooLarge):
            raise
        except RecursionError as error:
            raise ValueError(f"{path} is nested too deeply to be a Claude.ai export.") from error
        except _DAMAGE as error:
            message = f"{path} is damaged, cut short or encrypted. Download the export again."
            raise ValueError(message) from error


def _unpacked(file: io.BufferedReader, path: Path) -> IO[bytes]:
    if not file.peek(2).startswith(b"PK"):
        _check_size(path.stat().st_size, path)
        return file
    archive = zipfile.ZipFile(file)
    for member in archive.infolist():
        if PurePosixPath(member.filename).name == _FILE_NAME:
            _check_size(member.file_size, path)  # zipfile unpacks no more than this
            return archive.open(member)
    raise NotAnExport(f"{path} is not a Claude.ai export: it has no {_FILE_NAME}.")


def _check_size(size: int, path: Path) -> None:
    if size > MAX_EXPORT_BYTES:
        limit = MAX_EXPORT_BYTES >> 30
        raise _TooLarge(f"{path} holds over {limit} GiB of conversations. Import it in parts.")


def _array(file: IO[str], path: Path) -> Iterator[Record]:
    """The objects of a JSON array, without holding all of it."""
    decoder = json.JSONDecoder(strict=False)
    text = file.read(_READ_CHARS).lstrip()
    if not re.match(r"\[\s*[{\]]", text):
        raise NotAnExport(f"{path} is not a Claude.ai export: it is no list of conversations.")
    position = 1
    while True:
        if separator := _SEPARATOR.match(text, position):
            position = separator.end()
        if text.startswith("]", position):
            return
        try:
            item, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError:
            text, position = text[position:], 0
            if len(text) >= MAX_CONVERSATION_CHARS:
                raise _TooLarge(
                    f"{path} is damaged, or has a conversation of over {MAX_CONVERSATION_CHARS:,} "
                    "characters. Remove it, or download the export again."
                ) from None
            room = MAX_CONVERSATION_CHARS - len(text)
            if not (more := file.read(min(room, max(len(text), _READ_CHARS)))):
                raise
            text += more
        else:
            yield from mappings([item])
