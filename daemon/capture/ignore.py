""".claude-memignore: folders and conversations that are kept out of capture and recall."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from pathspec import GitIgnoreSpec

from . import patterns
from .repositories import find_repository
from .signatures import Signature, signature_of

FILE_NAME = ".claude-memignore"
UNREADABLE = (
    "it cannot be read as UTF-8 gitignore patterns, so all that it covers is ignored. "
    "Mend it, or save it as UTF-8"
)

_faulty: set[str] = set()  # the folders whose files had a fault when they were last read


@dataclass(frozen=True)
class Rule:
    file: str
    line: int  # 0 when it stands for the whole file
    text: str
    patterns: tuple[str, ...]
    fault: str = ""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line} ({self.text})" if self.line else self.file


@dataclass(frozen=True)
class RuleFile:
    path: str
    bases: list[str]  # the folders that its patterns start from
    rules: list[Rule]

    def verdict(
        self, base: str, cwd: str | None, session: str | None, path: str | None
    ) -> tuple[Rule, bool] | None:
        """The last rule that matches, and whether it hides."""
        names = [session, path and os.path.basename(path), _below(path, base)]
        if folder := _below(cwd, base):
            # A stand-in for the conversation, which `*` matches in the file's own folder.
            names.append(os.path.normpath(os.path.join(folder, "\0")))
        verdicts = (self._spec.check_file(patterns.fold(name)) for name in names if name)
        matched = [(one.index, bool(one.include)) for one in verdicts if one.index is not None]
        if not matched:
            return None
        index, hides = max(matched)
        return [rule for rule in self.rules for _ in rule.patterns][index], hides

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        return _compile(tuple(one for rule in self.rules for one in rule.patterns))


class Ignore:
    """The rules as they are at one moment: make a new one for each request."""

    def __init__(self, config_folder: os.PathLike[str]) -> None:
        self._files: dict[str, RuleFile | None] = {}
        self._chains: dict[str | None, list[tuple[RuleFile, str, str | None]]] = {}
        self.home = _real(os.path.expanduser("~"))
        self._user_folders = [os.fspath(config_folder), self.home]

    def hides(self, cwd: str | None, session: str | None = None, path: str | None = None) -> bool:
        return self.hider(cwd, session, path) is not None

    def hider(
        self, cwd: str | None, session: str | None = None, path: str | None = None
    ) -> Rule | None:
        """As in git, the last pattern that matches decides, and nearer files come later."""
        hider = None
        for file, base, folder in self.chain(cwd):
            if verdict := file.verdict(base, folder, session, path):
                hider = verdict[0] if verdict[1] else None
        return hider

    def lets_in_again(self, ignored: Iterable[tuple[str, str | None]], path: str) -> bool:
        return not all(self.hides(cwd, session, path) for session, cwd in ignored)

    def problems(self) -> list[str]:
        found = map(self._file_in, dict.fromkeys([*self._user_folders, *sorted(_faulty.copy())]))
        rules = (rule for file in found if file for rule in file.rules)
        return [f"{rule}: {rule.fault}." for rule in rules if rule.fault]

    def chain(self, cwd: str | None) -> list[tuple[RuleFile, str, str | None]]:
        """Each file that bears on a folder, with a base and the folder to match from there.

        What holds for a repository holds for its worktrees, wherever they are.
        """
        if cwd not in self._chains:
            self._chains[cwd] = [
                (file, base, folder)
                for folder in (*_in_main_worktree(cwd), cwd)
                for file in filter(None, map(self._file_in, self._folders_above(folder)))
                for base in file.bases
            ]
        return self._chains[cwd]

    def _folders_above(self, cwd: str | None) -> list[str]:
        ancestors: list[str] = []
        while cwd and os.path.isabs(cwd) and cwd not in ancestors:
            ancestors.insert(0, cwd)
            cwd = os.path.dirname(cwd)
        return [*self._user_folders, *(folder for folder in ancestors if folder != self.home)]

    def _file_in(self, folder: str) -> RuleFile | None:
        if folder not in self._files:
            self._files[folder] = file = self._read(folder)
            is_faulty = file and any(rule.fault for rule in file.rules)
            (_faulty.add if is_faulty else _faulty.discard)(folder)
        return self._files[folder]

    def _read(self, folder: str) -> RuleFile | None:
        path, is_users = os.path.join(folder, FILE_NAME), folder in self._user_folders
        if (signature := signature_of(path)) is None:
            return None
        # The user's patterns may be full paths, or start from the home folder.
        bases = ["/", self.home] if is_users else [folder]
        try:
            lines = _lines(path, signature)
        except (OSError, ValueError):
            # Someone wanted something kept out, and we cannot tell what.
            return RuleFile(path, bases, [Rule(path, 0, "", ("*",), UNREADABLE)])
        if not is_users and not "".join(lines).strip():
            return RuleFile(path, bases, [Rule(path, 0, "", ("*",))])
        rules = []
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.lstrip().startswith("#"):
                read = patterns.readings(line, bases, self.home)
                fault = patterns.fault(line) if read else UNREADABLE
                rules.append(Rule(path, number, line.strip(), tuple(read or ["*"]), fault))
        return RuleFile(path, bases, rules)


@lru_cache(maxsize=64)
def _lines(file: str, _signature: Signature) -> list[str]:
    with open(file, encoding="utf-8-sig") as opened:
        text = opened.read()
    if "\0" in text:
        raise ValueError("not text")
    return text.replace("\ufeff", "").splitlines()


@lru_cache(maxsize=64)
def _compile(lines: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(lines)


_real = lru_cache(maxsize=1)(os.path.realpath)


def _in_main_worktree(cwd: str | None) -> Iterator[str]:
    if cwd and os.path.isabs(cwd) and (found := find_repository(cwd)) and found.root != found.main:
        yield found.main + cwd.removeprefix(found.root)


def _below(path: str | None, base: str) -> str | None:
    inside = path and (path + "/").startswith(base.rstrip("/") + "/")
    return os.path.relpath(path, base) if path and inside else None
