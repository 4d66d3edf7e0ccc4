"""Finding the cure for a failed command in what happened next.

A failure that was mended by changing files, like a red test or a type error, has no cure.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePath

from ..text.prose import finished
from . import shell, ways
from .failures import cause, is_terse, names
from .outline import outline, substance
from .ways import Run, Way

REACH = 8  # commands after a failure, within which its way round is looked for
AFTERMATH = 40  # commands and changes after it, among which it may be seen to work after all
STRAIGHT_AWAY = 6  # happenings
EXPLANATION = 7  # the substance of a remark that is worth keeping with no way round
OTHER_CAUSE = 0.2  # two errors that share less than this have little to do with each other
LONGEST_SHOWN, LONGEST_WORD, LONGEST_REMARK = 180, 60, 280

_REMARK = re.compile(r"(?<=` failed\.) .+(?= (?:What worked:|It worked after) `)")
_QUOTED_DOCUMENT = re.compile(r'"\$\(cat <<\w+ …(\s*\)")?')


@dataclass(frozen=True, slots=True)
class Remark:
    """What the assistant said between its tool calls."""

    id: int
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    """A file was changed."""


Happening = Run | Remark | Change


@dataclass(frozen=True, slots=True)
class Cure:
    """One with no way is a diagnosis: none was found, or it was destructive."""

    wrong: str  # the part of the command line that failed
    error: str
    way: str  # what worked in its place or, for a set-up step, before it
    is_setup: bool = False
    remark: Remark | None = None

    @property
    def text(self) -> str:
        """Only what the assistant ran or said, and nothing that a tool printed."""
        way = "It worked after `{}`." if self.is_setup else "What worked: `{}`."
        told = [
            f"`{_shown(self.wrong, self.way)}` failed.",
            self.remark.text if self.remark else "",
            way.format(_shown(self.way, self.wrong)) if self.way else "",
        ]
        return " ".join(filter(None, told))


def without_remark(text: str) -> str:
    """A cure's text, with only what failed and what worked."""
    return _REMARK.sub("", text)


def find_cure(failure: Run, after: Sequence[Happening]) -> Cure | None:
    """`after` is what happened next, in order."""
    if not (failure.main and cause(failure.error)):
        return None
    remark = _why(after)
    way = _way_round(failure, after, is_explained=remark is not None)
    if way and _looks_elsewhere(failure, way):
        way = None
    if way is None and not (remark and _is_diagnosis(remark, failure, after)):
        return None
    way = way or Way(failure.main, [])
    right = shell.joined(way.right)
    if shell.is_destructive(right):
        right = ""
    cure = Cure(shell.joined(way.wrong), failure.error, right, way.is_setup, remark)
    return cure if right or remark else None


def has_failed(cure: Cure, failure: Run, after: Sequence[Happening]) -> bool:
    """Whether the cure was tried on this failure, and what it should have mended never worked.

    A diagnosis has failed when the trouble turns out to be in the code.
    """
    if not (way := shell.steps(cure.way)):
        return _was_mended_in_code(failure, after)
    runs = [one for one in after if isinstance(one, Run)]
    if not any(run.holds(way) for run in [failure, *runs[:REACH]]):
        return False
    aim = shell.steps(cure.wrong) if cure.is_setup else way
    outcomes = [run.failed for run in runs if run.holds(aim) or (run.failed and run.holds(way))]
    return all(outcomes) and (bool(outcomes) or failure.holds(way))


def is_tried(cure: Cure, command: str) -> bool:
    """Whether a command line already takes the way round, and no longer the wrong one."""
    run = Run(0, command, None)
    is_left = cure.is_setup or not run.holds(shell.steps(cure.wrong))
    return bool(cure.way) and run.holds(shell.steps(cure.way)) and is_left


def _looks_elsewhere(failure: Run, way: Way) -> bool:
    """A file was not there, and what was read in its place is another file."""
    paths = [word for step in way.wrong for word in step[1:] if "/" in word and step[0] != "cd"]
    missing = {_file_name(path) for path in paths if names(failure.error, path)}
    read = {_file_name(word) for step in way.right for word in step}
    only_looked = all(map(shell.only_looks, way.wrong)) and not way.is_setup
    return only_looked and bool(missing) and missing.isdisjoint(read)


def _file_name(word: str) -> str:
    return PurePath(word.strip("'\"")).name


def _way_round(failure: Run, after: Sequence[Happening], is_explained: bool) -> Way | None:
    runs = [one for one in after if isinstance(one, Run)]
    unchanged = list(takewhile(lambda one: not isinstance(one, Change), after))
    past = [run for run in runs[:REACH] if _got_past(run, failure, runs)]
    at_once = [run for run in past if run in unchanged]
    if again := next((run for run in at_once if run.holds(failure.main)), None):
        until = at_once[: at_once.index(again) + 1]
        return ways.setup(failure, until) or ways.variant(failure, [again])
    if any(run.failed is False and run.holds(failure.main) for run in runs):
        return None
    if way := ways.variant(failure, at_once):
        return way
    # Changed files cannot have mended a word that the error turns down.
    way = ways.variant(failure, past) if is_terse(failure.error) else None
    if way and any(names(failure.error, word) for word in ways.dropped(way) if "/" not in word):
        return way
    following = next((run for run in runs if run.failed is not None), None)
    return ways.other_tool(failure, following, is_explained) if following in at_once else None


def _is_diagnosis(remark: Remark, failure: Run, after: Sequence[Happening]) -> bool:
    is_a_report = all(map(shell.only_looks, failure.main)) and not is_terse(failure.error)
    explains = substance(remark.text) >= EXPLANATION
    return explains and not is_a_report and not _was_mended_in_code(failure, after)


def _was_mended_in_code(failure: Run, after: Sequence[Happening]) -> bool:
    """Files were changed straight away, or before the same command worked."""
    works = [
        isinstance(one, Run) and one.failed is False and one.holds(failure.main) for one in after
    ]
    return Change() in after[: works.index(True) if any(works) else STRAIGHT_AWAY]


def _got_past(run: Run, failure: Run, runs: Sequence[Run]) -> bool:
    """It worked, or it came as far as another trouble and worked once that was mended."""
    if not run.failed:
        return run.failed is False
    old, new = cause(failure.error), cause(run.error)
    return len(old & new) < OTHER_CAUSE * len(old) and any(
        later.failed is False and later.holds(run.main[-1:]) for later in runs[runs.index(run) :]
    )


def _why(after: Sequence[Happening]) -> Remark | None:
    """The start of what the assistant said about a failure, before it went on to other things."""
    remark = next(
        (one for one in after if not (isinstance(one, Run) and one.failed is not False)), None
    )
    if not isinstance(remark, Remark):
        return None
    kept = ""
    for sentence in [text for block in outline(remark.text)[:2] for text in block.sentences][:3]:
        if len(kept) + len(sentence) > LONGEST_REMARK or shell.is_destructive(sentence):
            break
        kept = f"{kept} {finished(sentence)}".strip()
    return Remark(remark.id, kept) if substance(kept) >= 3 else None


def _shown(command: str, other: str) -> str:
    """A long command loses the long words that it shares with the other, and then its end."""
    command = _QUOTED_DOCUMENT.sub('"…"', command)
    if len(command) > LONGEST_SHOWN:
        for word in sorted(shell.words_of(other)):
            if len(word) > LONGEST_WORD:
                command = command.replace(word, f"{word[:15]}…{word[-25:]}")
    command = " ".join(command.split())
    return command if len(command) <= LONGEST_SHOWN else command[: LONGEST_SHOWN - 1] + "…"
