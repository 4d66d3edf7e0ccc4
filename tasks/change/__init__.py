"""Whether a statement repeats a memory, changes it, or stands beside it."""

from collections.abc import Sequence

from claude_mem.tasks.records import Known, Statement, Verdict
from claude_mem.tasks.text.terms import terms


def reconcile(
    statement: Statement, time: float, known: Sequence[Known], from_user: bool = True
) -> Verdict:
    same = (memory.id for memory in known if memory.active and memory.text == statement.text)
    return Verdict(repeats=next(same, None))


def states_choice(text: str, old: str, new: str) -> bool:
    given_up = set(terms(old)) - set(terms(new))
    return bool(given_up) and given_up <= set(terms(text))
