"""Where a conversation's work stands, for whoever continues it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from ..records import Message
from ..text.prose import finished
from ..text.tokens import count_tokens, shorten
from . import commits
from .outline import outline, substance
from .progress import progress

EARLIER_STEPS = 3
LEAST_TOKENS = 12  # less of a line says nothing
NEEDED = ("Goal", "Not answered yet", "Ended on", "Done", "Branch", "Failed")
WELCOME = ("Pull request", "Earlier", "Files", "Last commit", "Last asked")
# The room is dealt out in turns. In each, the lines named may grow to that share of it.
TURNS = ((NEEDED, 1 / 6), (("Done",), 0.4), (WELCOME, 1 / 6), (NEEDED, 1), (WELCOME, 1))


@dataclass(frozen=True, slots=True)
class Work:
    """What is on record of a conversation."""

    messages: Sequence[Message]
    branch: str | None = None
    files: Sequence[str] = ()  # those changed, the latest first
    changes: Sequence[float] = ()  # when
    failing: Sequence[str] = ()  # the commands near its end that failed and did not work later


def handoff(work: Work, tokens: int) -> str:
    """One fact a line. Where room is short, the most needed are kept."""
    lines = {label: text for label, text in _facts(work).items() if text}
    room, allowed = tokens, dict.fromkeys(lines, 0)
    for labels, share in TURNS:
        most = max(2 * LEAST_TOKENS, int(tokens * share))
        for label in filter(lines.get, labels):
            need = count_tokens(f"{label}: {lines[label]}") + 1
            wanted = min(need, most, room + allowed[label])
            if wanted >= min(need, LEAST_TOKENS):
                room, allowed[label] = room + allowed[label] - wanted, wanted
    return "\n".join(
        shorten(f"{label}: {text}", allowed[label] - 1)
        for label, text in lines.items()
        if allowed[label]
    )


def _facts(work: Work) -> dict[str, str]:
    told = progress(work.messages, work.changes)
    made = [
        one for said in work.messages if said.kind == "commit" and (one := commits.read(said.text))
    ]
    commit = next((one for one in reversed(made) if one.is_commit), None)
    pull = next((one for one in reversed(made) if not one.is_commit), None)
    last = told.steps[-1] if told.steps else None
    earlier = sorted(told.steps[:-1], key=lambda step: -step.merit)[:EARLIER_STEPS]
    points = zip_longest(*(step.report for step in earlier), fillvalue="")
    reply = next((one.text for one in reversed(work.messages) if one.kind == "reply"), "")
    opening = [block.text for block in outline(reply)[:2]]
    asked = told.unanswered or (last.request if last else "")
    goals = [told.goal, *(step.request for step in told.steps)]
    goal = next((one for one in goals if substance(one) > 1), told.goal)  # more than "commit"
    return {
        "Goal": goal,
        "Not answered yet" if told.unanswered else "Last asked": asked * (asked != goal),
        "Ended on": told.open,
        "Done": _sentences([told.latest, *last.report] if last else opening),
        "Branch": work.branch or "",
        "Pull request": f"{pull.reference or ''} {pull.subject}".strip() if pull else "",
        "Last commit": f"{commit.reference or ''} {commit.subject}".strip() if commit else "",
        "Failed": "; ".join(f"`{' '.join(command.split())}`" for command in work.failing),
        "Files": ", ".join(work.files),
        "Earlier": _sentences([point for row in points for point in row]),
    }


def _sentences(texts: Sequence[str]) -> str:
    return " ".join(finished(text) for text in texts if text)
