"""Records from a JSON Lines file that another program is still writing."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import zstandard

from .fields import Record

MAX_LINE_BYTES = 32 << 20  # a prompt with several screenshots has a few megabytes

_ALWAYS_PARSED_BYTES = 256
_OBJECT_ENDS = (b"}\n", b"}\r\n", b"}", b"}\r")
_PADDING = "\ufeff\0 \t\r\n"
_DECODER = json.JSONDecoder(strict=False)


@dataclass
class Lines:
    """A position in a file."""

    offset: int = 0
    broken: int = 0
    in_long_line: bool = False

    def read(
        self, file: IO[bytes], stop: int, is_noise: Callable[[bytes], bool]
    ) -> Iterator[Record]:
        """Advances to the first line end past `stop`, or as far as the file is written."""
        while self.offset < stop and (line := file.readline(MAX_LINE_BYTES)):
            ended = line.endswith(b"\n")
            if self.in_long_line or (not ended and len(line) == MAX_LINE_BYTES):
                self.broken += not self.in_long_line
                self.in_long_line = not ended
            elif not ended:
                records, whole = parse_line(line)
                if not whole:
                    return  # the rest of it is still to be written
                if not _is_skipped(line, is_noise):
                    yield from records
            elif not _is_skipped(line, is_noise):
                records, whole = parse_line(line)
                self.broken += not whole
                yield from records
            self.offset += len(line)


def unpacked(file: IO[bytes], path: Path, offset: int) -> IO[bytes]:
    """The file's content from an offset on, unpacked if need be."""
    if path.suffix != ".zst":
        file.seek(offset)
        return file
    stream = zstandard.ZstdDecompressor().stream_reader(
        file, read_across_frames=True, closefd=False
    )
    stream.seek(offset)
    return io.BufferedReader(stream)


def records_between(path: Path, start: int, end: int) -> Iterator[tuple[int, Record]]:
    """The records whose lines start within two offsets, each with its own."""
    lines = Lines(start)
    with path.open("rb") as file:
        for record in lines.read(unpacked(file, path, start), end, lambda line: False):
            yield lines.offset, record


def _is_skipped(line: bytes, is_noise: Callable[[bytes], bool]) -> bool:
    """Short lines and those that were cut off are parsed, which is how broken ones are counted."""
    return len(line) > _ALWAYS_PARSED_BYTES and line.endswith(_OBJECT_ENDS) and is_noise(line)


def parse_line(line: bytes) -> tuple[list[Record], bool]:
    """The objects on a line, and whether that is all of it.

    A last line is read before its newline arrives, so what is later appended to the same line
    must not change how its first object reads.
    """
    text = line.decode(errors="replace").strip(_PADDING)
    records: list[Record] = []
    position = 0
    while position < len(text):
        if text[position] in _PADDING:
            position += 1
            continue
        try:
            record, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError):
            return records, False
        if not isinstance(record, dict):
            return records, False
        records.append(record)
    return records, True


def embedded(text: str) -> Record:
    """A JSON object that was written as a string."""
    is_object = text[:100].lstrip().startswith("{")
    records = parse_line(text.encode(errors="replace"))[0] if is_object else []
    return records[0] if records else {}
