"""What the tool calls of all assistants have in common: commands, their output, and patches."""

import re
import shlex

from ..admit import sanitize
from ..clean import public, unframed
from ..redact import redact
from .fields import string

HEAD_CHARS, TAIL_CHARS = 1000, 2000
_KEY_CHARS = 4000  # the longest secret, a private key

_BINARY = re.compile(r"[\x00-\x06\ufffd]")
_UP_TO_SPACE = re.compile(r"\A.*\s", re.DOTALL)
_FROM_SPACE = re.compile(r"\s.*", re.DOTALL)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def excerpt(output: str, *, failed: bool) -> str:
    """The first and last lines of a command's output. Nothing, if it is binary."""
    output = unframed(output)
    head, tail = output[: HEAD_CHARS + TAIL_CHARS], ""
    if len(_BINARY.findall(head)) > 2 + len(head) // 50:
        return ""
    if len(head) < len(output):
        head = _whole_words(_UP_TO_SPACE, output[: 2 * HEAD_CHARS])
        tail = _whole_words(_FROM_SPACE, output[-TAIL_CHARS - _KEY_CHARS :])
        # A cut can part a secret from the words that give it away. Only errors are kept for long.
        if failed or "PRIVATE KEY" in head + tail:
            head, tail = redact(sanitize(head)), redact(sanitize(tail))
        head, tail = head[: HEAD_CHARS + 1], tail[-TAIL_CHARS - 1 :]
        head = head.rpartition("\n")[0] or _whole_words(_UP_TO_SPACE, head)
        tail = "\n…\n" + (tail.rstrip().partition("\n")[2] or _whole_words(_FROM_SPACE, tail))
    return sanitize(head + tail).strip()


def _whole_words(pattern: re.Pattern[str], text: str) -> str:
    words = pattern.search(text)
    return words[0] if words else ""


def command_line(command: object) -> str:
    """A command as it would be typed, also from a list such as ["bash", "-lc", "ls"]."""
    if not isinstance(command, list):
        return string(command)
    words = [string(word) for word in command]
    return words[-1] if words[-2:-1] in (["-c"], ["-lc"], ["-Command"]) else shlex.join(words)


def patched_files(patch: str) -> list[str]:
    """The files in a patch of the kind that OpenAI's models write."""
    return [path.strip() for path in _PATCHED_FILE.findall(public(patch))]
