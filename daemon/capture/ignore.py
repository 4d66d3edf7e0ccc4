""".claude-memignore: folders and conversations that are kept out of capture and recall."""

import os
from functools import lru_cache

from pathspec import GitIgnoreSpec

from .signatures import Signature, signature_of

FILE_NAME = ".claude-memignore"

_unreadable: set[str] = set()


class Ignore:
    """The rules as they are at one moment: make a new one for each request."""

    def __init__(self, config_folder: os.PathLike[str]) -> None:
        self._rules: dict[str, GitIgnoreSpec | None] = {}
        self._chains: dict[str | None, list[tuple[str, GitIgnoreSpec]]] = {}
        self._home = _real(os.path.expanduser("~"))
        self._user_folders = [os.fspath(config_folder), self._home]

    def hides(self, cwd: str | None, session: str | None = None, path: str | None = None) -> bool:
        """As in git, the last pattern that matches decides, and nearer files come later."""
        if cwd not in self._chains:
            self._chains[cwd] = self._chain(cwd)
        hidden = False
        for base, rules in self._chains[cwd]:
            names = [session, path and os.path.basename(path), _below(path, base)]
            if cwd and (folder := _below(cwd, base)):
                # A stand-in for the conversation, which `*` matches in the file's own folder.
                names.append(os.path.normpath(os.path.join(folder, "\0")))
            verdicts = [rules.check_file(name) for name in names if name]
            if matched := [one for one in verdicts if one.index is not None]:
                hidden = bool(max(matched, key=lambda one: one.index or 0).include)
        return hidden

    def problems(self) -> list[str]:
        for folder in [*self._user_folders, *map(os.path.dirname, _unreadable.copy())]:
            self._rules_in(folder)
        return [
            f"{file} cannot be read as UTF-8 gitignore patterns, so all that it covers is "
            "ignored. Mend it, or save it as UTF-8."
            for file in sorted(_unreadable)
        ]

    def _chain(self, cwd: str | None) -> list[tuple[str, GitIgnoreSpec]]:
        """Each file that bears on a folder, with the folder that its patterns start from."""
        ancestors: list[str] = []
        while cwd and cwd not in ancestors:
            ancestors.insert(0, cwd)
            cwd = os.path.dirname(cwd)
        # The user's patterns may be full paths, or start from the home folder.
        bases = [(base, folder) for folder in self._user_folders for base in ("/", self._home)]
        bases += [(folder, folder) for folder in ancestors if folder != self._home]
        return [(base, rules) for base, folder in bases if (rules := self._rules_in(folder))]

    def _rules_in(self, folder: str) -> GitIgnoreSpec | None:
        if folder not in self._rules:
            file = f"{folder}/{FILE_NAME}"
            signature = signature_of(file)
            try:
                self._rules[folder] = _read(file, signature, self._home) if signature else None
            except (OSError, ValueError):
                # Someone wanted something kept out, and we cannot tell what.
                self._rules[folder] = GitIgnoreSpec.from_lines(["*"])
                _unreadable.add(file)
            else:
                _unreadable.discard(file)
        return self._rules[folder]


@lru_cache(maxsize=64)
def _read(file: str, _signature: Signature, home: str) -> GitIgnoreSpec:
    with open(file, encoding="utf-8-sig") as text:
        lines = text.read().splitlines()
    if any("\0" in line for line in lines):
        raise ValueError("not text")
    return GitIgnoreSpec.from_lines(
        line.replace("~", home, 1) if line.startswith(("~/", "!~/")) else line for line in lines
    )


_real = lru_cache(maxsize=1)(os.path.realpath)


def _below(path: str | None, base: str) -> str | None:
    inside = path and (path + "/").startswith(base.rstrip("/") + "/")
    return os.path.relpath(path, base) if path and inside else None
