"""The commits and pull requests that a command line makes, and what its output calls them."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from . import shell

LONGEST_MESSAGE = 4000

_COMMITTED = re.compile(r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)")
_ADDRESS = re.compile(r"https?://\S+/(?:pull|merge_requests)/\d+(?!\S)")
_REFERENCE = re.compile(
    rf"\n\n(?:commit(?: ([0-9a-f]+))?|pull request(?: ({_ADDRESS.pattern}))?)\Z"
)
_TRAILER = re.compile(r"(?im)^(co-authored-by|signed-off-by): .*|^🤖 .*")
_COMMIT = re.compile(r"\bgit (-[cC] \S+ )*commit\b(?!.* --dry-run)")
_PULL_REQUEST = re.compile(r"\b(gh pr|glab mr) create\b(?!.* --dry-run)")
_MESSAGE_FLAG = re.compile(r"-[a-z]*m|--message")
_TEXT_FLAG = re.compile(r"-[tbd]|--(title|body|description)")
_APART = "\n\n\n"


@dataclass(frozen=True, slots=True)
class Made:
    """A commit with its hash, or a pull request with its address; either may not be known."""

    is_commit: bool
    message: str
    reference: str | None = None

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def number(self) -> int | None:
        return None if self.is_commit or not self.reference else int(self.reference.split("/")[-1])

    @property
    def text(self) -> str:
        """As it is stored and searched. `read` reverses this."""
        kind = "commit" if self.is_commit else "pull request"
        return f"{self.message}\n\n{kind} {self.reference or ''}".rstrip()


def read(text: str) -> Made | None:
    if not (found := _REFERENCE.search(text)):
        return None
    return Made(found[0].lstrip().startswith("commit"), text[: found.start()], found[1] or found[2])


def draft(command: str) -> str:
    """What a command line sets out to make, as one text to keep until it has ended."""
    if "commit" not in command and "create" not in command:
        return ""
    return _APART.join(one.text for one in _intended(command))


def made(drafted: str, output: str, failed: bool) -> list[Made]:
    """A line can fail after its commit was made, so the output counts for more than the outcome."""
    printed = [Made(True, found[2], found[1]) for found in _COMMITTED.finditer(output)]
    address = next(reversed(_ADDRESS.findall(output)), None)
    found = []
    for one in filter(None, map(read, drafted.split(_APART))):
        if not one.is_commit:
            found += [] if failed else [replace(one, reference=address)]
        elif named := next((each for each in printed if _is_it(one, each)), None):
            printed.remove(named)
            found.append(replace(named, message=one.message or named.message))
        elif not failed and "nothing to commit" not in output:
            listed = re.search(rf"(?m)^([0-9a-f]{{7,40}}) .*{re.escape(one.subject)}", output)
            found.append(replace(one, reference=listed and listed[1]))
    return [one for one in found if one.message or (one.reference and not one.is_commit)]


def _is_it(intended: Made, printed: Made) -> bool:
    return printed.subject.startswith(intended.subject[:20]) or "$" in intended.subject


def _intended(command: str) -> Iterator[Made]:
    documents = shell.documents(command)
    for words in shell.steps(shell.without_documents(command)):
        own = iter([documents.pop(0) for word in words if "<<" in word and documents])
        unquoted = " ".join(word for word in words if word[0] not in "'\"")
        is_commit = bool(_COMMIT.search(unquoted))
        if is_commit or _PULL_REQUEST.search(unquoted):
            flag = _MESSAGE_FLAG if is_commit else _TEXT_FLAG
            words = [part for word in words for part in _flag_and_value(word)]
            values = [value for name, value in pairwise(words) if flag.fullmatch(name)]
            texts = [next(own, "") if "<<" in value else _unquoted(value) for value in values]
            message = _TRAILER.sub("", "\n\n".join([*texts, *own]))
            message = re.sub(r"\n\s*\n", "\n\n", message).strip()[:LONGEST_MESSAGE]
            yield Made(is_commit, message.strip())


def _flag_and_value(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def _unquoted(word: str) -> str:
    try:
        return "".join(shlex.split(word)).replace("\\`", "`")
    except ValueError:
        return word.strip("'\"")
