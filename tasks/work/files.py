"""The files that a text names."""

import re
from collections.abc import Iterable

_NAME = re.compile(
    r"(?<![\w./:@-])(?:\./)?([\w.@/-]*[\w-]\.[A-Za-z]\w*|[\w.@-]+/[\w./-]*\w)", re.ASCII
)


def named_files(text: str) -> list[str]:
    """All that could be a file's name or path."""
    return list(dict.fromkeys(_NAME.findall(text)))


def is_among(name: str, paths: Iterable[str]) -> bool:
    """A name may leave out the folders above it."""
    return any(path == name or path.endswith(f"/{name}") for path in paths)
