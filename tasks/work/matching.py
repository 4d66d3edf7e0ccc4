"""Whether a failure is one that a cure is for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from . import shell
from .cures import Cure
from .failures import Cause, cause

MATCH = 0.5
COMMONPLACE = 10  # a cause of fewer pairs, like "no such file", fits many troubles
COMMAND_WEIGHT = 0.25
MOST_TOLD = 2  # beside one failure
RECURRING = 2  # a failure in this many conversations is worth a place in the brief
LONGEST_PASTE = 20_000

# The cures that are known, by id, each with the times that it was found.
Cases = Mapping[int, Sequence[Cure]]


@dataclass(frozen=True, slots=True)
class _Command:
    words: frozenset[str]
    programs: frozenset[str]
    only_looks: bool


def cures_for(known: Cases, command: str, error: str) -> list[tuple[int, float]]:
    """The ids of those that match a failed command, with how well; the best first."""
    fits = {id: [_fit(cure, command, error) for cure in _typical(known[id])] for id in known}
    return _best(fits)


def cures_in(known: Cases, pasted: str) -> list[tuple[int, float]]:
    """The same for a text that may hold an error among other things."""
    shown = cause(pasted[:LONGEST_PASTE])
    fits = {id: [_fit_within(cure, pasted, shown) for cure in _typical(known[id])] for id in known}
    return _best(fits)


def same_as(known: Cases, cure: Cure) -> int | None:
    """The known cure that takes the same way round the same failure."""
    added = _added(cure)
    for id, _ in cures_for(known, cure.wrong, cure.error):
        if any(added & _added(case) or added == _added(case) for case in _typical(known[id])):
            return id
    return None


def _typical(cases: Sequence[Cure]) -> list[Cure]:
    return [*cases[:1], *cases[1:][-3:]]


def _best(fits: Mapping[int, Sequence[float]]) -> list[tuple[int, float]]:
    best = [(id, max(found)) for id, found in fits.items() if found and max(found) >= MATCH]
    return sorted(best, key=lambda found: -found[1])


def _fit(cure: Cure, command: str, error: str) -> float:
    """From 0 to 1: mostly how alike the causes are, and then the commands."""
    one, other = _cause(cure.error), _cause(error)
    if not (shared := len(one & other)):
        return 0.0
    # The second share is there because either output may hold more than the cause.
    alike = (shared / len(one | other) + shared / min(len(one), len(other))) / 2
    old, new = _command(cure.wrong), _command(command)
    blamed = _blamed(cure)
    culprits = blamed or _removed(cure) or old.words
    repeated = len(culprits & new.words) / max(len(culprits), 1)
    same_program = bool(old.programs & new.programs)
    if shared >= COMMONPLACE:
        applies = same_program or repeated >= 0.5 or alike >= 0.8
    elif blamed or (old.only_looks and "/" in cure.error):
        applies = repeated >= 0.5
    else:
        applies = same_program
    commands = max(repeated, same_program / 2)
    return (1 - COMMAND_WEIGHT) * alike + COMMAND_WEIGHT * commands if applies else 0.0


def _fit_within(cure: Cure, pasted: str, shown: Cause) -> float:
    """A line of prose may begin anywhere, so the pairs that begin a line are left out."""
    pairs = {pair for pair in _cause(cure.error) if not pair.startswith(" ")}
    shared = len(pairs & shown)
    if shared >= COMMONPLACE:
        return shared / len(pairs)
    names_it = all(_is_named(word, pasted) for word in _blamed(cure))
    is_whole = shared >= max(3, 0.75 * len(pairs))
    return shared / len(pairs) if names_it and is_whole else 0.0


def _added(cure: Cure) -> frozenset[str]:
    return _command(cure.way).words - _command(cure.wrong).words


def _removed(cure: Cure) -> frozenset[str]:
    is_replaced = cure.way and not cure.is_setup
    return _command(cure.wrong).words - _command(cure.way).words if is_replaced else frozenset()


def _blamed(cure: Cure) -> frozenset[str]:
    """The words that the error names, and the way round does without."""
    return frozenset(word for word in _removed(cure) if _is_named(word, cure.error))


def _is_named(word: str, text: str) -> bool:
    bare = word.strip("'\"")
    return bare in text and bool(re.search(rf"(?<![\w-]){re.escape(bare)}(?![\w-])", text))


_cause = lru_cache(maxsize=1024)(cause)


@lru_cache(maxsize=2048)
def _command(line: str) -> _Command:
    steps = shell.steps(line)
    words, programs = frozenset(shell.words_of(line)), frozenset(map(shell.program, steps))
    return _Command(words, programs, all(map(shell.only_looks, steps)))
