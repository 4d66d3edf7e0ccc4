"""Reading an export file, with errors that name the line."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from ...client.errors import MemError
from .format import RECORD, VERSION, Header, Record

LARGEST_FILE = 8 * 2**30
LONGEST_LINE = 4 * 2**20


def read_header(path: Path) -> Header | None:
    """None if it is not an export of ours."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        first_line = file.read(4096).lstrip().partition("\n")[0]
    try:
        header = json.loads(first_line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(header, dict) or header.get("format") != "claude-mem":
        return None
    if (version := header.get("version")) not in range(1, VERSION + 1):
        advice = f"this release reads 1 to {VERSION}. For a newer export, upgrade claude-mem"
        raise MemError("bad_file", f"{path}, line 1: `version` is {version!r:.20}; {advice}.")
    try:
        return Header.model_validate(header)
    except ValidationError as error:
        raise _bad_line(path, 1, error) from error


def read_records(path: Path) -> Iterator[Record]:
    if path.stat().st_size > LARGEST_FILE:
        raise MemError(
            "too_large",
            f"{path} is larger than {LARGEST_FILE // 2**30} GB, the most that is imported.",
        )
    number, past_header = 0, False
    try:
        with path.open(encoding="utf-8-sig") as file:
            while line := file.readline(LONGEST_LINE):
                number += 1
                if len(line) == LONGEST_LINE:
                    raise MemError(
                        "too_large",
                        f"{path}, line {number}: over {LONGEST_LINE // 2**20} MB. Remove the line.",
                    )
                if past_header and line.strip():
                    yield RECORD.validate_json(line)
                past_header = past_header or bool(line.strip())
    except UnicodeDecodeError as error:
        raise MemError("bad_file", f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValidationError as error:
        raise _bad_line(path, number, error) from error


def _bad_line(path: Path, number: int, error: ValidationError) -> MemError:
    first = error.errors()[0]
    field = f"`{first['loc'][1]}`: " if len(first["loc"]) > 1 else ""
    advice = "Mend the line, or remove it and add --partial; nothing was imported."
    return MemError("bad_file", f"{path}, line {number}: {field}{first['msg'][:200]}. {advice}")
