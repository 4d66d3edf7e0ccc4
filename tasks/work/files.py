"""The files that a text names."""

import re

_WORD = re.compile(r"[\w./@:-]+", re.ASCII)
_FILE = re.compile(r"[^:]*(?:[^:/]\.[A-Za-z]\w*|/[^:/]+)")


def named_files(text: str) -> list[str]:
    """All that could be a file's name or path: a word with an extension, or with a folder."""
    words = (re.sub(r"(:\d+)*[.:]*$", "", word, count=1) for word in _WORD.findall(text[:5000]))
    found = (word.removeprefix("./") for word in words if len(word) < 300 and _FILE.fullmatch(word))
    return list(dict.fromkeys(found))
