"""Aider: <repository>/.aider.chat.history.md, to which every run is appended.

An input's lines start with "#### ", the tool's own with "> ", and the rest is the assistant's.
Its Markdown can have those marks too, but Aider ends its own lines with two spaces.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import IO

from ..clean import public
from ..records import PASTED, Author, Event, Message
from .fields import Record, name
from .lines import MAX_LINE_BYTES, Lines
from .reader import Reader

FILE_NAME = ".aider.chat.history.md"

_RUN = "# aider chat started at "
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*" + re.escape(_RUN.encode()))
_SPACED = re.compile(rb"^(?:>|####) .*  \r?$", re.MULTILINE)
_BLOCK_CHARS = 1 << 20
_SAMPLE_BYTES = 1 << 16
_CHAT_COMMAND = re.compile(r"\A/(?:ask|code|architect|context)\s+")
# After "all" or "skip all", Aider writes its further questions and their answers as inputs.
_OTHER_INPUT = re.compile(r"/[a-z-]+(?:\s|\Z)|!|<blank>\Z|.* \(Y\)es/\(N\)o.*\]: \w+\Z")
_HEADLESS = re.compile(r"\S*(?:aider|main__\.py)(?:\.exe)? (?:.* )?(?:-m|-f|--msg|--message\S*)\s")
_NOT_PROSE = re.compile(
    r"<(thinking-content-\w+|think)>.*?(?:</\1>|\Z)|► \*\*THINKING\*\*.*?(?:► \*\*ANSWER\*\*|\Z)"
    r"|^(?:(?:[^\s`]+\n)?```[^\n]*\n)?<<<<<<< SEARCH$.*?(?:^>>>>>>> REPLACE(?:\n```)?$|\Z)",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Aider(Reader):
    client = "aider"

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("aider") == "run"

    def read(self, record: Record) -> None:
        id, text = f"{self.session}:{self.offset}", public(str(record.get("text"))).strip()
        match record.get("aider"):
            case "run":
                self._start_run(name(text.removeprefix(_RUN))[:19])
            case "input" if not _OTHER_INPUT.match(text := _CHAT_COMMAND.sub("", text)):
                self.say(id, "prompt", text)
            case "reply":
                self.say(id, "reply", re.sub(r"\n{3,}", "\n\n", _NOT_PROSE.sub("", text)))
            case "tool" if text.startswith("Applied edit to "):
                self.act(id, "change", text.removeprefix("Applied edit to "))
            case "tool" if text.startswith("Running "):
                self.act(id, "command", text.removeprefix("Running "))
            case "tool" if _HEADLESS.match(text):
                self.author = "script"

    def _start_run(self, local_time: str) -> None:
        folder = self.source.path.resolve().parent
        self.session = f"aider-{local_time.replace(' ', 'T')}-{zlib.crc32(bytes(folder)):08x}"
        self.cwd, self.author, self.last_said = name(str(folder)), "person", 0
        with suppress(ValueError, OverflowError):
            self.note_time(datetime.fromisoformat(local_time).timestamp())

    def emit(self, event: Event) -> None:
        if isinstance(event, Message) and event.author != "script" and self._committed:
            event = replace(event, author="other")
        super().emit(event)

    @cached_property
    def _committed(self) -> bool:
        """A history that Git tracks came with the repository, and may be anybody's."""
        git = self.source.path.parent / ".git"
        if git.is_file():  # a worktree
            git = git.parent / git.read_text(errors="replace").removeprefix("gitdir:").strip()
        index = git / "index"
        return index.is_file() and FILE_NAME.encode() in index.read_bytes()


def own_author(message: Message) -> Author:
    """Who wrote a message of a committed history that the user says is theirs."""
    if message.id.endswith(PASTED):
        return "other"
    return "person" if message.role == "user" else "assistant"


def is_history(start: bytes) -> bool:
    return bool(_START.match(start))


def blocks(file: IO[bytes], lines: Lines, stop: int) -> Iterator[Record]:
    """Each block as a record. The last may still grow, so the position stays at its start."""
    file.seek(0)
    block = _Block(spaced=bool(_SPACED.search(file.read(_SAMPLE_BYTES))))
    end = file.seek(lines.offset)
    while raw := file.readline(MAX_LINE_BYTES):
        line = raw.decode("utf-8-sig", "replace").rstrip("\r\n")
        may_be_aiders = line.startswith(("#", ">")) or block.may_go_on()
        if may_be_aiders and not raw.endswith(b"\n") and len(raw) < MAX_LINE_BYTES:
            break  # its end will tell what it is
        if kind := block.ended_by(line):
            yield from block.records()
            lines.offset, block = end, _Block(block.spaced, kind)
            if end >= stop:
                return
        block.add(line)
        end += len(raw)
    yield from block.records()


@dataclass
class _Block:
    spaced: bool  # false if an editor has trimmed the file's lines
    kind: str = ""
    kept: list[str] = field(default_factory=list)
    size: int = 0
    fenced: bool = False
    closed: bool = False  # one of its lines has ended as Aider's do
    after_gap: bool = True

    def ended_by(self, line: str) -> str:
        """The kind of block that a line starts, if any."""
        aiders, in_reply = self._is_aiders(line), self.kind == "reply"
        if line.startswith(_RUN):
            return "run"
        if self.kind == "tool" and not self.closed:
            return ""
        if line.startswith("> ") or line == ">":
            return "tool" if aiders or not in_reply else ""
        if line.startswith("####") and line[4:5] in " " and aiders:
            if in_reply:
                return "input" if self.after_gap and not self.fenced else ""
            return "input" if self.after_gap or self.kind != "input" else ""
        if aiders and self.may_go_on():
            return ""
        return "reply" if line.strip() and not in_reply else ""

    def may_go_on(self) -> bool:
        """A command that Aider asks about has the mark on its first line alone."""
        return self.kind == "tool" and self.spaced and not self.after_gap

    def add(self, line: str) -> None:
        self.fenced ^= line.startswith("```")
        self.closed |= self._is_aiders(line)
        self.after_gap = not line.strip()
        if self.size < _BLOCK_CHARS:
            self.kept.append(line[5:].removesuffix("  ") if self.kind == "input" else line)
            self.size += len(line) + 1

    def records(self) -> Iterator[Record]:
        if self.kind:
            text = "\n".join(self.kept)
            yield {"aider": self.kind, "text": text[2:] if self.kind == "tool" else text}

    def _is_aiders(self, line: str) -> bool:
        return line.endswith("  ") or not self.spaced
