"""Steps through a transcript of any format, from where the last step ended."""

import json
import os
from pathlib import Path

from claude_mem.tasks.formats.claude_code import ClaudeCode
from claude_mem.tasks.formats.lines import Lines
from claude_mem.tasks.formats.reader import Reader
from claude_mem.tasks.records import Chunk

STEP_BYTES = 8 << 20
_READERS: dict[str, type[Reader]] = {reader.client: reader for reader in (ClaudeCode,)}


def is_transcript(path: Path) -> bool:
    return path.suffix == ".jsonl" and "subagents" not in path.parts


def read_transcript(path: Path, cursor: str | None) -> Chunk:
    saved = json.loads(cursor) if cursor else {"lines": {}, "reader": {}}
    lines, reader = Lines(**saved["lines"]), ClaudeCode(**saved["reader"])
    with path.open("rb") as file:
        reader.begin(path, os.fstat(file.fileno()).st_mtime)
        file.seek(lines.offset)
        stop = lines.offset + STEP_BYTES
        for record in lines.read(file, stop, reader.is_noise):
            reader.read(record)
    from dataclasses import asdict

    cursor = json.dumps({"lines": asdict(lines), "reader": asdict(reader)})
    return Chunk(reader.events, cursor, lines.broken, lines.offset >= stop)
