"""The kinds of way round a failed command: a set-up step, a variant, or another tool."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from . import shell
from .failures import is_terse, names
from .shell import Step

ALIKE, VERY_ALIKE = 0.4, 0.6  # the likeness of two commands that are after the same thing
FARTHER = 0.05  # how much likeness each command in between takes away
SHORT = 140  # characters; of a longer line only the step that changed is told
MOST_STEPS = 4

_PIECE = re.compile(r"[\w.-]+|[^\w\s/]")


@dataclass(frozen=True)
class Run:
    """A command that the assistant ran."""

    id: int
    command: str
    failed: bool | None  # None if it has not ended
    error: str = ""

    @cached_property
    def steps(self) -> list[Step]:
        return shell.steps(self.command)

    @cached_property
    def main(self) -> list[Step]:
        """The steps that it is run for. One that the error names may only have been a `cd`."""
        acting = [step for step in self.steps if not shell.only_looks(step) or self.blames(step)]
        return acting or self.steps

    def holds(self, steps: Sequence[Step]) -> bool:
        return all(step in self.steps for step in steps)

    def blames(self, step: Step) -> bool:
        return step[0] != "echo" and all(names(self.error, word) for word in step[:2])


class Way(NamedTuple):
    wrong: list[Step]
    right: list[Step]  # in its place or, as a set-up, before it
    is_setup: bool = False


def setup(failure: Run, worked: Sequence[Run]) -> Way | None:
    """What was done before the same command worked, which is the last of the runs."""
    between = [step for run in worked[:-1] for step in run.steps]
    before = worked[-1].steps[: worked[-1].steps.index(failure.main[0])]
    moves = [step for step in between[-1:] + before if step[0] == "cd"]
    done = [step for step in between + before if not shell.only_looks(step) or step in moves]
    if not (done := [step for step in done if step not in failure.steps]):
        return None
    nearest = max(done, key=lambda step: _likeness(failure.main, [step]))
    is_its_own = _likeness(failure.main, [nearest]) > VERY_ALIKE  # as `lint --fix` is to `lint`
    return Way(failure.main, [nearest] if is_its_own else done[-2:], is_setup=True)


def variant(failure: Run, worked: Sequence[Run]) -> Way | None:
    """The command that worked and is most like the one that did not."""
    scored = [
        (score, way)
        for distance, run in enumerate(worked)
        for way, likeness in _pairings(failure, run)
        if (score := likeness - FARTHER * distance) > _least_likeness(way, failure)
    ]
    return max(scored, key=lambda pair: pair[0])[1] if scored else None


def other_tool(failure: Run, worked: Run, is_explained: bool) -> Way | None:
    """A command that was turned down, and the quite different one that was run at once."""
    old, new = failure.main, worked.main
    if not new or any(step[: len(one)] == one for one in old for step in new) or "--help" in new[0]:
        return None
    is_blamed = any(
        names(failure.error, word) for word in dropped(Way(old, new)) if "/" not in word
    )
    if all(map(shell.only_looks, new)):
        is_meant = is_blamed and all(map(shell.only_looks, old))
    else:
        is_meant = is_blamed or is_explained
    return Way(old, new) if is_meant and is_terse(failure.error) else None


def dropped(way: Way) -> set[str]:
    kept = {word for step in way.right for word in step}
    return {word for step in way.wrong for word in step} - kept


def _pairings(failure: Run, run: Run) -> Iterator[tuple[Way, float]]:
    """What may have been put right, with how alike it is to what took its place."""
    gone = [step for step in failure.steps if step not in run.steps and step[0] != "echo"]
    new = [step for step in run.steps if step not in failure.steps and step[0] != "echo"]
    blamed = [step for step in gone if failure.blames(step)]
    if blamed and not new:  # it was left out
        yield Way(failure.steps, run.steps), _likeness(failure.steps, run.steps)
    if not blamed:
        gone, new = ([step for step in steps if step[0] != "cd"] for steps in (gone, new))
    if not (gone and new):
        return
    whole = Way(gone[:MOST_STEPS], new[:MOST_STEPS])
    is_short = max(len(shell.joined(gone)), len(shell.joined(new))) <= SHORT
    yield whole, _likeness(whole.wrong, whole.right)
    for old in blamed[:MOST_STEPS] or whole.wrong:
        for step in whole.right:
            yield whole if is_short else Way([old], [step]), _likeness([old], [step])


def _least_likeness(way: Way, failure: Run) -> float:
    """How alike two commands must be for the second to be the first, put right. 1 is never."""
    old, new = way.wrong, way.right
    if all(map(shell.only_looks, old)):
        return (
            VERY_ALIKE if "/" in failure.error else ALIKE
        )  # after a missing file, others are read
    if all(map(shell.only_looks, new)) or "--help" in new[0]:
        return 1
    if any(
        "|" in step and "|" not in one and step[: len(one)] == one for one in old for step in new
    ):
        return 1  # a pipe only hides how it ended
    one, other = (list(takewhile(lambda word: word != "|", steps[0])) for steps in (old, new))
    is_another_task = one[:1] == other[:1] and any(
        word[0].isalpha() and word not in shell.joined(new) for word in one[1:]
    )
    return 1 if is_another_task and not is_terse(failure.error) else ALIKE


def _likeness(one: Sequence[Step], other: Sequence[Step]) -> float:
    """By whole words or by their pieces, whichever shows more."""
    words = [[word for step in steps for word in step][:60] for steps in (one, other)]
    pieces = [_PIECE.findall(shell.joined(steps))[:60] for steps in (one, other)]
    return max(SequenceMatcher(None, a, b, autojunk=False).ratio() for a, b in (words, pieces))
