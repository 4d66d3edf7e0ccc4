"""Whether a failure is one that a cure is for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from . import shell
from .cures import Cure
from .failures import Cause, cause, error_line, names

MATCH = 0.5
COMMONPLACE = 10  # a cause of fewer pairs, like "no such file", fits many troubles
COMMAND_WEIGHT = 0.25
SAME_LINE = 0.6  # the likeness of two errors that differ in all but their telling line
UNMISTAKABLE = 0.7  # at this likeness of two errors, it does not matter which program failed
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


@dataclass(frozen=True, slots=True)
class _Blame:
    words: frozenset[str]  # those that the error names, and the way round does without
    line: Cause  # of the line that names them, or else of the first that is marked as an error
    is_spelling: bool  # they were only quoted or spelt out, which would help any other word too


def cures_for(known: Cases, command: str, error: str) -> list[tuple[int, float]]:
    """The ids of those that match a failed command, with how well; the best first."""
    return _best(known, lambda cure: _fit(cure, command, error))


def cures_in(known: Cases, pasted: str) -> list[tuple[int, float]]:
    """The same for a text that may hold an error among other things."""
    shown = cause(pasted[:LONGEST_PASTE])
    return _best(known, lambda cure: _fit_within(cure, pasted, shown))


def same_as(known: Cases, cure: Cure) -> int | None:
    """The known cure that takes the same way round the same failure."""
    added = _added(cure)
    for id, _ in cures_for(known, cure.wrong, cure.error):
        cases = [case for case in _typical(known[id]) if bool(case.way) == bool(cure.way)]
        if any(added & _added(case) or added == _added(case) for case in cases):
            return id
    return None


def _typical(cases: Sequence[Cure]) -> list[Cure]:
    return [*cases[:1], *cases[1:][-3:]]


def _best(known: Cases, fit: Callable[[Cure], float]) -> list[tuple[int, float]]:
    fits = [(id, max(map(fit, _typical(cases)))) for id, cases in known.items()]
    return sorted((one for one in fits if one[1] >= MATCH), key=lambda one: -one[1])


def _fit(cure: Cure, command: str, error: str) -> float:
    """From 0 to 1: mostly how alike the causes are, and then the commands."""
    one, other = _cause(cure.error), _cause(error)
    if not (shared := len(one & other)):
        return 0.0
    # The second share is there because either output may hold more than the cause.
    alike = (shared / len(one | other) + shared / min(len(one), len(other))) / 2
    old, new, blame = _command(cure.wrong), _command(command), _blame(cure)
    culprits = blame.words or _removed(cure) or old.words
    repeated = len(culprits & new.words) / max(len(culprits), 1)
    same_program = bool(old.programs & new.programs)
    if blame.line and blame.line <= other and (same_program or repeated >= 0.5):
        alike = max(alike, SAME_LINE)
    if shared >= COMMONPLACE:
        applies = same_program or repeated >= 0.5 or alike >= UNMISTAKABLE
    elif blame.is_spelling:
        applies = alike >= UNMISTAKABLE or (same_program and repeated >= 0.5)
    elif blame.words or (old.only_looks and "no such" in cure.error.lower()):
        applies = repeated >= 0.5
    else:
        applies = same_program or (shared > 3 and alike > 0.9)
    commands = max(repeated, same_program / 2)
    return (1 - COMMAND_WEIGHT) * alike + COMMAND_WEIGHT * commands if applies else 0.0


def _fit_within(cure: Cure, pasted: str, shown: Cause) -> float:
    """A line of prose may begin anywhere, so the pairs that begin a line are left out."""
    blame = _blame(cure)
    is_named = blame.is_spelling or all(names(pasted, word) for word in blame.words)
    shares, least = [0.0], 0.6 if blame.words else 0.75
    for whole, worth in ((_cause(cure.error), 1), (blame.line, SAME_LINE)):
        pairs = {pair for pair in whole if not pair.startswith(" ")}
        shared = len(pairs & shown)
        if shared >= COMMONPLACE or (is_named and shared >= max(3, least * len(pairs))):
            shares.append(worth * shared / len(pairs))
    return max(shares)


def _added(cure: Cure) -> frozenset[str]:
    return _command(cure.way).words - _command(cure.wrong).words


def _removed(cure: Cure) -> frozenset[str]:
    is_replaced = cure.way and not cure.is_setup
    return _command(cure.wrong).words - _command(cure.way).words if is_replaced else frozenset()


@lru_cache(maxsize=1024)
def _blame(cure: Cure) -> _Blame:
    named = frozenset(word for word in _removed(cure) if names(cure.error, word))
    lines = cure.error.splitlines()
    line = next((line for line in lines if any(names(line, word) for word in named)), None)
    line = line or error_line(cure.error)
    programs, way = _command(cure.wrong).programs, cure.way.replace("\\", "")
    is_spelling = bool(named) and all(word in way and word not in programs for word in named)
    return _Blame(named, cause(line) if len(cause(line)) > 3 else frozenset(), is_spelling)


_cause = lru_cache(maxsize=1024)(cause)


@lru_cache(maxsize=2048)
def _command(line: str) -> _Command:
    steps = shell.steps(line)
    words, programs = frozenset(shell.words_of(line)), frozenset(map(shell.program, steps))
    return _Command(words, programs, all(map(shell.only_looks, steps)))
