"""The conversations in a web app's data export: JSON arrays, alone, in ZIPs or in a folder."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from .fields import Record, mappings, name
from .lines import parse_line

MAX_EXPORT_BYTES = 4 << 30  # of one file of conversations, unpacked
MAX_CONVERSATION_CHARS = 64 << 20  # one conversation at a time is in memory

_ARRAY_NAME = re.compile(r"conversations(?:-\d+)?\.json")
_PART_NAME = re.compile(r"conversations(?:-\d+)?\.(?:json|zip)")
_MANIFEST_BYTES = 1 << 20
_READ_CHARS = 1 << 20
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_SEPARATOR = re.compile(r"[\s,]*")


class NotAnExport(ValueError):
    """The file is of another kind."""


class _TooLarge(ValueError):
    """The file is past a limit."""


def conversations(path: Path) -> Iterator[Record]:
    for part in _parts(path):
        with part.open("rb") as file:
            try:
                for array in _arrays(file, part):
                    yield from _array(io.TextIOWrapper(array, "utf-8-sig", errors="replace"), part)
            except (NotAnExport, _TooLarge):
                raise
            except RecursionError as error:
                raise ValueError(f"{part} is nested too deeply to be an export.") from error
            except _DAMAGE as error:
                message = f"{part} is damaged, cut short or encrypted. Download the export again."
                raise ValueError(message) from error


def _parts(path: Path) -> list[Path]:
    if not path.is_dir():
        return _listed(path) or [path]
    listed = [part for manifest in path.glob("*manifest*.json") for part in _listed(manifest)]
    if parts := {*listed, *(each for each in path.iterdir() if _PART_NAME.fullmatch(each.name))}:
        return sorted(parts)
    raise NotAnExport(f"{path} is not an export: it has no conversations.")


def _listed(manifest: Path) -> list[Path]:
    """Claude.ai's manifest names ZIPs, which the user downloads beside it."""
    with manifest.open("rb") as file:
        records, _ = parse_line(file.read(_MANIFEST_BYTES))
    files = mappings(records[0].get("data_files")) if records else []
    names = (
        name(each.get("filename")) for each in files if each.get("category") == "conversations"
    )
    parts = [manifest.parent / PurePosixPath(each).name for each in names]
    if missing := [part.name for part in parts if not part.is_file()]:
        raise ValueError(
            f"The export lacks {', '.join(missing)}. Download each from its link in {manifest}, "
            "into the same folder."
        )
    return parts


def _arrays(file: io.BufferedReader, path: Path) -> Iterator[IO[bytes]]:
    if not file.peek(2).startswith(b"PK"):
        _check_size(path.stat().st_size, path)
        yield file
        return
    archive = zipfile.ZipFile(file)
    members = [
        m for m in archive.infolist() if _ARRAY_NAME.fullmatch(PurePosixPath(m.filename).name)
    ]
    if not members:
        raise NotAnExport(f"{path} is not an export: it has no conversations.json.")
    _check_size(sum(member.file_size for member in members), path)  # zipfile unpacks no more
    yield from map(archive.open, members)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_EXPORT_BYTES:
        limit = MAX_EXPORT_BYTES >> 30
        raise _TooLarge(f"{path} holds over {limit} GiB of conversations. Import it in parts.")


def _array(file: IO[str], path: Path) -> Iterator[Record]:
    """The objects of a JSON array, without holding all of it."""
    decoder = json.JSONDecoder(strict=False)
    text = file.read(_READ_CHARS).lstrip()
    if not re.match(r"\[\s*[{\]]", text):
        raise NotAnExport(f"{path} is not an export: it is no list of conversations.")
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
