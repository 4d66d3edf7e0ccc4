"""Steps through a transcript of any format, from where the last step ended."""

import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import zstandard

from ..records import Chunk
from . import aider, opencode
from . import cursor as cursor_format
from .claude_code import ClaudeCode
from .codex import Codex
from .copilot import Copilot
from .fields import Record
from .gemini import Gemini
from .lines import Lines, parse_line, records_between, unpacked
from .reader import Reader, Source

STEP_BYTES = 8 << 20
MAX_DOCUMENT_BYTES = 64 << 20  # for the formats that can only be read whole

_BUFFER_BYTES = 1 << 16
_SAMPLE_BYTES = 4096
_LOOK_BACK_BYTES = 1 << 20
_READERS: dict[str, type[Reader]] = {
    reader.client: reader
    for reader in (ClaudeCode, Codex, Copilot, Gemini, cursor_format.Cursor, aider.Aider)
}
_UNKNOWN = "Its records are in no format that this release can read."
_NO_MESSAGE = "It holds a conversation, but no message could be read: the format may have changed."
_NOT_UTF8 = "It is saved as UTF-16. Save it as UTF-8."
_TOO_LARGE = f"It can only be read whole, and is larger than {MAX_DOCUMENT_BYTES >> 20} MiB."
_UTF16 = re.compile(rb"\xff\xfe(?!\0)|\xfe\xff|\xff\xfe\0\0|\0?(?:[^\0]\0){4}")
_SIDE_FOLDER = re.compile(r"/subagents(?:/|$)|/tool-results$|/chats/[\da-f-]{36}$")
_JSON_DOCUMENT = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[ \r]*\n\s*"')
_TEXT_DOCUMENT = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:user|assistant):[ \r]*\n")


def is_transcript(path: Path) -> bool:
    """Whether a file of this name and place can hold a conversation with the user."""
    name, folders = path.name, path.parts[-5:-1]
    if _SIDE_FOLDER.search("/".join(("", *folders))):
        return False
    if name == aider.FILE_NAME or opencode.FILE_NAME.fullmatch(name):
        return True
    if name.endswith(".jsonl"):
        return name != "history.jsonl" and not re.fullmatch(r"agent-[0-9a-f]{6,}\.jsonl", name)
    if name.endswith(".jsonl.zst"):
        return not path.with_suffix("").exists()
    if name.endswith(".json"):
        return name.startswith("session-")
    return name.endswith(".txt") and cursor_format.FOLDER in folders


@dataclass
class _Cursor:
    stamp: list[int] = field(default_factory=list)  # inode, size and mtime at the last step
    checksum: int = 0  # of the start and the end of what was read
    lines: Record = field(default_factory=dict)
    client: str = ""  # empty until a record shows the format
    reader: Record = field(default_factory=dict)
    problem: str = ""


def read_transcript(path: Path, cursor: str | None) -> Chunk:
    """One bounded step. Bad content is counted and never raised; an OSError is raised."""
    if path.suffix == ".db":
        return opencode.read_database(path, cursor)
    saved = _Cursor(**json.loads(cursor)) if cursor else _Cursor()
    with path.open("rb", _BUFFER_BYTES) as file:
        status = os.fstat(file.fileno())
        stamp = [status.st_ino, status.st_size, status.st_mtime_ns]
        if stamp != saved.stamp and not _only_grew(file, saved, stamp):
            saved = _Cursor()
        start = os.pread(file.fileno(), _SAMPLE_BYTES, 0)
        if _UTF16.match(start):
            return Chunk([], _dump(_Cursor()), problem=_NOT_UTF8)
        if _JSON_DOCUMENT.match(start) or _TEXT_DOCUMENT.match(start):
            return _read_document(file, Source(path, status.st_mtime), saved, stamp)
        return _read_lines(file, path, saved, stamp, markdown=aider.is_history(start))


def read_to_end(path: Path) -> Iterator[Chunk]:
    """Every step, from the start."""
    yield (chunk := read_transcript(path, None))
    while chunk.more:
        yield (chunk := read_transcript(path, chunk.cursor))


def with_branch(cursor: str, clean: Callable[[str], str | None]) -> str:
    """A branch's name is the one text of the user's that a cursor holds."""
    saved = json.loads(cursor)
    if not (branch := saved.get("reader", {}).get("branch")) or (kept := clean(branch)) == branch:
        return cursor
    saved["reader"]["branch"] = kept
    return _dump(_Cursor(**saved))


def _only_grew(file: IO[bytes], saved: _Cursor, stamp: list[int]) -> bool:
    return (
        saved.stamp[:1] == stamp[:1]
        and saved.stamp[1] < stamp[1]
        and saved.checksum == _checksum(file, Lines(**saved.lines).offset)
    )


def _checksum(file: IO[bytes], offset: int) -> int:
    size = min(offset, _SAMPLE_BYTES)
    start, end = (os.pread(file.fileno(), size, at) for at in (0, offset - size))
    return zlib.crc32(start + end)


def _read_lines(
    file: IO[bytes], path: Path, saved: _Cursor, stamp: list[int], *, markdown: bool
) -> Chunk:
    lines = Lines(**saved.lines)
    source = Source(
        path,
        stamp[2] / 1e9,
        lambda text: _look_back(path, lines.offset, text),
        partial(records_between, path),
    )
    reader = _READERS[saved.client](**saved.reader).begin(source) if saved.client else None
    # A packed file is unpacked from its start at every step, so its steps double.
    stop = lines.offset + max(STEP_BYTES, lines.offset if path.suffix == ".zst" else 0)
    damaged, strange = False, saved.problem == _UNKNOWN
    try:
        stream = unpacked(file, path, lines.offset)
        for record in (
            aider.blocks(stream, lines, stop)
            if markdown
            else lines.read(stream, stop, lambda line: bool(reader and reader.is_noise(line)))
        ):
            if reader := reader or _reader_for(record, source):
                reader.offset = lines.offset
                reader.read(record)
            else:
                strange = strange or not ClaudeCode.is_bookkeeping(record)
    except zstandard.ZstdError:
        damaged = True
    after = _Cursor(stamp, _checksum(file, lines.offset), asdict(lines))
    after.problem = _problem(reader, strange=strange or bool(lines.broken))
    if reader:
        after.client, after.reader = reader.client, reader.state()
    skipped = (lines.broken if reader else 0) + damaged
    events, more = reader.events if reader else [], lines.offset >= stop
    return Chunk(events, _dump(after), skipped, more, "" if more else after.problem)


def _read_document(file: IO[bytes], source: Source, saved: _Cursor, stamp: list[int]) -> Chunk:
    """Gemini's legacy JSON and Cursor's text, which are read whole whenever they change."""
    if saved.stamp == stamp:
        return Chunk([], _dump(saved), Lines(**saved.lines).broken, problem=saved.problem)
    data = file.read() if stamp[1] <= MAX_DOCUMENT_BYTES else b""
    records: Iterable[Record]
    if _TEXT_DOCUMENT.match(data):
        records, whole = cursor_format.text_records(data.decode("utf-8-sig", "replace")), True
    else:
        records, whole = parse_line(data)
    reader = None
    for record in records:
        if reader := reader or _reader_for(record, source):
            reader.read(record)
    broken = int(not (data and whole))
    problem = _problem(reader, strange=whole) if data else _TOO_LARGE
    after = _Cursor(stamp, lines={"broken": broken}, problem=problem)
    return Chunk(reader.events if reader else [], _dump(after), broken, problem=problem)


def _problem(reader: Reader | None, *, strange: bool) -> str:
    if reader:
        return _NO_MESSAGE if reader.missed and not reader.heard else ""
    return _UNKNOWN if strange else ""


def _reader_for(record: Record, source: Source) -> Reader | None:
    return next((r().begin(source) for r in _READERS.values() if r.recognises(record)), None)


def _look_back(path: Path, offset: int, text: str) -> Iterator[Record]:
    """Finds the question to an answer, which the cursor may not remember."""
    start = max(0, offset - _LOOK_BACK_BYTES)
    with path.open("rb") as file:
        recent = unpacked(file, path, start).read(offset - start)
    for line in recent.split(b"\n"):
        if text.encode() in line:
            yield from parse_line(line)[0]


def _dump(cursor: _Cursor) -> str:
    return json.dumps(vars(cursor), separators=(",", ":"))
