"""What is kept of a failed command's output, and the cause that it shows."""

import re
from itertools import pairwise

LONGEST_EXCERPT, LONGEST_LINE = 500, 240  # characters

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufffd]")
_RULE = re.compile(r"([^\w\s])\1{3,}")
# What the clients put around a command's output.
_FRAMING = re.compile(
    r"""(?im)^(Error:\ )?Exit\ code:?\ -?\d+$|</?(tool_use_error|untrusted_context)>
    |^Output:\ ?|^\[(rerun|result-id):.*
    |^(Wall\ time|Chunk\ ID|Original\ token\ count|Process\ Group\ PGID):.*
    |^Process\ exited\ with.*""",
    re.VERBOSE,
)
_ERROR = re.compile(r"(?i)(error|exception|fatal|panic)\b.{0,12}?[:!]|^E ")
_PARTICULAR = re.compile(
    r"(?<![^\s'\"`(])[^\s'\"`(]*[/\\][^\s'\"`):]*|\b[^\W\d]*+\d\w*"
)  # paths, ids, times, numbers
_WORD = re.compile(r"-{0,2}[^\W\d][\w-]*")

Cause = frozenset[str]


def excerpt(output: str) -> str:
    """The lines that are marked as errors, the first, and as many of the last as fit."""
    ends = output if len(output) < 20_000 else f"{output[:10_000]}\n{output[-10_000:]}"
    text = _FRAMING.sub("", _ESCAPE.sub("", ends).replace("\r", "\n"))
    lines = (" ".join(_RULE.sub("", line).split()) for line in text.split("\n"))
    said = [_ends(line) for line in lines if line and not _UNPRINTABLE.search(line)]
    said = list(dict.fromkeys(said))
    errors = [line for line in said if _ERROR.search(line)]
    kept: set[str] = set()
    room = LONGEST_EXCERPT
    for line in [*said[-1:], *errors[:2], *said[:1], *errors[-2:], *reversed(said)]:
        if line not in kept and len(line) < room:
            kept.add(line)
            room -= len(line) + 1
    return "\n".join(line for line in said if line in kept)


def error_line(error: str) -> str:
    return next((line for line in error.splitlines() if _ERROR.search(line)), "")


def is_terse(error: str) -> bool:
    """A command that is wrong is turned down in few words; one that ran has more to report."""
    return len(error) < LONGEST_EXCERPT * 0.7


def names(error: str, word: str) -> bool:
    """Whether an error quotes a word of a command."""
    bare = word.strip("'\"")
    if not (any(map(str.isalnum, bare)) and bare in error):
        return False
    return bool(re.search(rf"(?<![\w-]){re.escape(bare)}(?![\w-])", error))


def _ends(line: str) -> str:
    half = LONGEST_LINE // 2
    return line if len(line) <= LONGEST_LINE else f"{line[:half]} … {line[-half:]}"


def cause(error: str) -> Cause:
    """The pairs of words in an error, without what differs from one time to the next."""
    return frozenset(
        f"{first} {second}"
        for line in _PARTICULAR.sub(" ", error).lower().splitlines()
        for first, second in pairwise(["", *_WORD.findall(line)])
    )
