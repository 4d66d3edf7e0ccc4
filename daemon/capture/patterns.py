"""What a line of an ignore file means: as gitignore reads it, and as it was plainly meant."""

import glob
import os
import re
import sys
import unicodedata
from functools import lru_cache

from pathspec import GitIgnoreSpec

_COMMENT = re.compile(r"\s+#.*")
_QUOTED = re.compile(r"""["'“‘`](.*)["'”’`],?""")
_SEPARATOR = re.compile(r"\\(?![ #!*?\[\]])")  # a backslash that escapes nothing
_HOME = re.compile(r"^(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=/|$)")
_UNKNOWN_START = re.compile(r"\$\{?\w+\}?(?:/|$)|%\w+%|~\w+/")
_SPECIAL = re.compile(r"[\\*?\[\]]")


def fold(text: str) -> str:
    """Names are compared as the disk compares them, and in one Unicode form."""
    return unicodedata.normalize("NFC", text.lower() if sys.platform == "darwin" else text)


def readings(line: str, bases: list[str], home: str) -> list[str]:
    """The patterns that a line stands for, each of which starts from any of the bases."""
    sign, meant = _as_meant(line, home)
    folders = (os.path.relpath(path, base) for path in on_disk(line, bases, home) for base in bases)
    real = (
        "*" if path == "." else "/" + _SPECIAL.sub(r"\\\g<0>", path)
        for path in folders
        if path.split("/")[0] != ".."
    )
    # In a project's file, a full path starts from the root.
    inside = (meant.removeprefix(base) for base in bases if meant.startswith(f"{base}/"))
    patterns = [line, *(sign + one for one in (meant, *inside, *real))]
    return [fold(one) for one in dict.fromkeys(patterns) if _is_valid(one)]


def on_disk(line: str, bases: list[str], home: str) -> list[str]:
    """Where the folders that a line names really are, which a link can put anywhere."""
    meant = _as_meant(line, home)[1].removesuffix("/**").removesuffix("/*").replace("\\ ", " ")
    if "**" in meant or not meant.strip("*"):
        return []
    spellings = {glob.escape(base.rstrip("/")) + "/" + meant.lstrip("/") for base in bases}
    spellings |= {meant} if os.path.isabs(meant) else set()
    spellings |= {unicodedata.normalize(form, one) for one in spellings for form in ("NFC", "NFD")}
    named = (path for one in spellings for path in glob.glob(one.rstrip("/") + "/"))
    return sorted(set(map(os.path.realpath, named)))


def fault(line: str) -> str:
    """Why a line cannot mean what it says, if so."""
    if found := _UNKNOWN_START.match(_as_meant(line, "")[1]):
        return f"{found[0].rstrip('/')} is not expanded. Write the path in full, or start with ~/"
    return ""


def _as_meant(line: str, home: str) -> tuple[str, str]:
    """Its ! if it has one, and the pattern without the habits of shells and other systems."""
    text = _COMMENT.sub("", line.strip())
    sign, text = ("!", text[1:].strip()) if text.startswith("!") else ("", text)
    text = quoted[1] if (quoted := _QUOTED.fullmatch(text)) else text
    text = _HOME.sub(lambda _: home, _SEPARATOR.sub("/", text))
    if text.rstrip("/") == ".":
        return sign, "*"
    return sign, re.sub(r"(?:^\.|/)(?:\.?/)+", "/", text)


@lru_cache(maxsize=1024)
def _is_valid(pattern: str) -> bool:
    try:
        return GitIgnoreSpec.from_lines([pattern]).patterns[0].include is not None
    except (ValueError, IndexError, re.error):
        return False
