"""Finding, in a stretch of work, the way round a failed command.

A failure that was mended by changing files, like a red test or a type error, has no cure.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import takewhile

from ..text.prose import finished
from . import shell
from .failures import cause, is_terse
from .outline import outline, substance

REACH = 8  # commands after a failure, within which its way round is looked for
AFTERMATH = 40  # commands and changes after it, among which it may be seen to work after all
ALIKE, VERY_ALIKE = 0.4, 0.6  # the likeness of two commands that are after the same thing
FARTHER = 0.05  # how much likeness each command in between takes away
LONGEST_SHOWN, LONGEST_WORD, LONGEST_REMARK = 180, 60, 280

_NAME = re.compile(r"\w")
_PIECE = re.compile(r"[\w.-]+|[^\w\s/]")

Step = list[str]


@dataclass(frozen=True, slots=True)
class Run:
    """A command that the assistant ran."""

    id: int
    command: str
    failed: bool | None  # None if it has not ended
    error: str = ""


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


def find_cure(failure: Run, after: Sequence[Happening]) -> Cure | None:
    """`after` is what happened next, in order."""
    if not cause(failure.error) or not (main := _main(failure)):
        return None
    unchanged = list(takewhile(lambda one: not isinstance(one, Change), after))
    runs = [one for one in unchanged if isinstance(one, Run)][:REACH]
    remark = _why(unchanged)
    again = next((one for one in after if _succeeds_with(one, main)), None)
    if isinstance(again, Run) and again in runs:
        cure = _setup(failure, runs[: runs.index(again) + 1]) or _variant(failure, [again])
    elif again is None:
        cure = _variant(failure, runs) or (_other_tool(failure, runs) if remark else None)
    else:
        cure = None
    if cure and shell.is_destructive(cure.way):  # the reason may still help
        cure = replace(cure, way="") if remark else None
    return cure and replace(cure, remark=remark)


def has_failed(cure: Cure, failure: Run, after: Sequence[Happening]) -> bool:
    """Whether the cure was tried on this failure, and what it should have mended never worked."""
    way = shell.steps(cure.way)
    runs = [one for one in after if isinstance(one, Run)]
    if not way or not any(_holds(run, way) for run in [failure, *runs[:REACH]]):
        return False
    aim = shell.steps(cure.wrong) if cure.is_setup else way
    outcomes = [run.failed for run in runs if _holds(run, aim) or (run.failed and _holds(run, way))]
    return all(outcomes) and (bool(outcomes) or _holds(failure, way))


def is_tried(cure: Cure, command: str) -> bool:
    """Whether a command line already takes the way round."""
    return bool(cure.way) and _holds(Run(0, command, None), shell.steps(cure.way))


def _holds(run: Run, steps: list[Step]) -> bool:
    ran = shell.steps(run.command)
    return all(step in ran for step in steps)


def _succeeds_with(one: Happening, steps: list[Step]) -> bool:
    return isinstance(one, Run) and one.failed is False and _holds(one, steps)


def _main(run: Run) -> list[Step]:
    """The steps that a command line is run for."""
    steps = shell.steps(run.command)
    return [step for step in steps if not shell.only_looks(step)] or steps


def _setup(failure: Run, runs: list[Run]) -> Cure | None:
    """What was done before the same command worked, which is the last of the runs."""
    tried, main = shell.steps(failure.command), _main(failure)
    last = shell.steps(runs[-1].command)
    between = [
        step for run in runs[:-1] if run.failed is False for step in shell.steps(run.command)
    ]
    before = last[: last.index(main[0])] if main else []
    moves = [step for step in between[-1:] + before if step[0] == "cd"]
    done = [step for step in between + before if not shell.only_looks(step) or step in moves]
    if not (done := [step for step in done if step not in tried]):
        return None
    wrong = _joined(main)
    nearest = max(done, key=lambda step: _likeness(wrong, _joined([step])))
    is_its_own = _likeness(wrong, _joined([nearest])) > VERY_ALIKE  # as `lint --fix` is to `lint`
    return Cure(wrong, failure.error, _joined([nearest] if is_its_own else done[-2:]), True)


def _variant(failure: Run, runs: list[Run]) -> Cure | None:
    """The command that worked and is most like the one that did not."""
    tried = shell.steps(failure.command)
    best, found = 0.0, None
    for distance, run in enumerate(runs):
        ran = shell.steps(run.command) if run.failed is False else []
        gone, new = _only_in(tried, ran), _only_in(ran, tried)
        wholes = [(gone, new)] if gone and new else []
        for old, steps in wholes + [([one], [other]) for one in gone for other in new]:
            wrong, way = _joined(old), _joined(steps)
            score = _likeness(wrong, way) - FARTHER * distance
            if score > best and score > _least_likeness(old, steps, failure.error):
                best, found = score, Cure(wrong, failure.error, way)
    return found


def _least_likeness(old: list[Step], new: list[Step], error: str) -> float:
    """How alike two commands must be for the second to be the first, put right."""
    if all(map(shell.only_looks, old)):
        return VERY_ALIKE if "/" in error else ALIKE  # after a missing file, one looks at others
    if all(map(shell.only_looks, new)) or "--help" in new[0]:
        return math.inf
    one, other = (list(takewhile(lambda word: word != "|", steps[0])) for steps in (old, new))
    hides_the_outcome = one == other and "|" not in old[0]
    swapped = next(((a, b) for a, b in zip(one[1:], other[1:], strict=False) if a != b), ("-", "-"))
    is_another_task = (
        one[:1] == other[:1] and not is_terse(error) and all(map(_NAME.match, swapped))
    )
    return math.inf if hides_the_outcome or is_another_task else ALIKE


def _other_tool(failure: Run, runs: list[Run]) -> Cure | None:
    """A command that was turned down, and the quite different one that was run at once."""
    if not runs or runs[0].failed is not False or not is_terse(failure.error):
        return None
    old, new = _main(failure), _main(runs[0])
    if not old or not new or shell.only_looks(new[0]) or new[0][: len(old[0])] == old[0]:
        return None
    return Cure(_joined(old), failure.error, _joined(new))


def _only_in(steps: list[Step], others: list[Step]) -> list[Step]:
    return [step for step in steps if step not in others and step[0] not in ("cd", "echo")][:4]


def _likeness(one: str, other: str) -> float:
    pieces, others = (_PIECE.findall(command)[:60] for command in (one, other))
    return SequenceMatcher(None, pieces, others, autojunk=False).ratio()


def _why(after: Sequence[Happening]) -> Remark | None:
    """The start of what the assistant said about a failure, before it went on to other things."""
    remark = next((one for one in after if not (isinstance(one, Run) and one.failed)), None)
    if not isinstance(remark, Remark):
        return None
    kept = ""
    for sentence in [text for block in outline(remark.text)[:2] for text in block.sentences][:3]:
        if len(kept) + len(sentence) > LONGEST_REMARK or shell.is_destructive(sentence):
            break
        kept = f"{kept} {finished(sentence)}".strip()
    return Remark(remark.id, kept) if substance(kept) >= 3 else None


def _joined(steps: Sequence[Step]) -> str:
    return " && ".join(" ".join(words) for words in steps).replace(" ; ", "; ")


def _shown(command: str, other: str) -> str:
    """A long command loses the long words that it shares with the other, and then its end."""
    if len(command) > LONGEST_SHOWN:
        for word in sorted(shell.words_of(other)):
            if len(word) > LONGEST_WORD:
                command = command.replace(word, f"{word[:15]}…{word[-25:]}")
    command = " ".join(command.split())
    return command if len(command) <= LONGEST_SHOWN else command[: LONGEST_SHOWN - 1] + "…"
