"""What a project's instruction files already tell the assistant."""

from functools import lru_cache
from pathlib import Path

from ...tasks.change import reconcile
from ...tasks.models.classifier import Classifier
from ...tasks.records import Known, Statement
from ...tasks.text.sentences import sentences
from ...tasks.text.terms import terms
from ..capture.signatures import Signature, signature_of
from ..store.items import Memory

FILE_NAMES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md")
LONGEST_FILE = 200_000  # characters
COMPARED = 2  # the lines that share most of a memory's words

Files = tuple[tuple[Path, Signature], ...]


class Instructions:
    def __init__(self, folders: list[Path], classifier: Classifier | None) -> None:
        paths = (folder / name for folder in folders for name in FILE_NAMES)
        self._files = tuple((path, found) for path in paths if (found := signature_of(path)))
        self._classifier = classifier

    def say(self, memory: Memory) -> bool:
        return bool(self._files) and _say(self._files, memory.text, self._classifier)


def clear_cache() -> None:
    _say.cache_clear()


@lru_cache(maxsize=1024)
def _say(files: Files, text: str, classifier: Classifier | None) -> bool:
    words = set(terms(text))
    lines = [
        line for file in files for line in _lines(*file) if 3 * len(words & line[1]) > len(words)
    ]
    nearest = sorted(lines, key=lambda line: -len(words & line[1]) / len(words | line[1]))[
        :COMPARED
    ]
    if any(_bare(text) in _bare(line) and len(found) <= len(words) for line, found in nearest):
        return True
    if not (classifier and nearest):
        return False

    def repeats(earlier: str, later: str) -> bool:
        known = [Known(0, earlier, "preference", 0)]
        return reconcile(Statement(later, "preference"), 1, known, classifier).repeats is not None

    # Each way round: a rule that is held back wrongly costs more than one that is given twice.
    return any(repeats(line, text) and repeats(text, line) for line, _ in nearest)


@lru_cache(maxsize=32)
def _lines(path: Path, _: Signature) -> list[tuple[str, set[str]]]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LONGEST_FILE)
    except OSError:
        return []
    lines = (line.lstrip("-*#> ").replace("**", "") for line in sentences(text))
    return [(line, set(terms(line))) for line in lines]


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
