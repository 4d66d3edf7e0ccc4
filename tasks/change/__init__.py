"""Whether a statement repeats a memory, changes it, or stands beside it."""

from collections.abc import Sequence

from ..records import Known, Statement, Verdict
from ..text.sentences import sentences
from .claims import Claim, normalized, parse
from .compare import may_overturn, overturns, says_the_same
from .tokens import implied_by

LONGEST_CLAIM = 400  # a longer text says several things, and is only compared letter for letter


def reconcile(
    statement: Statement,
    time: float,
    known: Sequence[Known],
    classifier: object,
    from_user: bool = True,
) -> Verdict:
    """How a statement made at `time` stands to memories from before and after it."""
    new = Known(-1, statement.text, statement.type, time, from_user=from_user)
    same = [memory for memory in known if _repeats(new, memory)]
    others = [
        memory for memory in known if memory not in same and _is_claim(memory) and _is_claim(new)
    ]
    earlier = [memory for memory in others if memory.time <= time]
    later = [memory for memory in others if memory.time > time]

    successors = [memory for memory in later if new in _replaced(memory, [new, *earlier])]
    successor = min(successors, key=lambda memory: memory.time, default=None)
    active = [memory for memory in earlier if memory.active]
    replaced = _replaced(new, active)
    # Going back to a superseded choice is news, unless it was said before the change.
    repeated = [memory for memory in same if memory.active] or [
        memory for memory in same if successor or memory.time >= time
    ]
    return Verdict(
        repeats=repeated[0].id if repeated else None,
        replaces=tuple(memory.id for memory in replaced),
        replaced_by=successor.id if successor and not repeated else None,
    )


def states_choice(text: str, old: str, new: str, classifier: object) -> bool:
    """Whether a passage states the choice `old`, which `new` has replaced."""
    was, now = parse(old[:LONGEST_CLAIM]), parse(new[:LONGEST_CLAIM])
    claims = (parse(sentence) for sentence in sentences(text) if len(sentence) <= LONGEST_CLAIM)
    return normalized(old).lower() in normalized(text).lower() or any(
        says_the_same(claim, was) or _names_choice(claim, was, now) for claim in claims
    )


def _names_choice(claim: Claim, was: Claim, now: Claim) -> bool:
    given_up, taken_up = was.chosen - now.affirmed, now.chosen - was.affirmed
    if not given_up or not given_up <= claim.affirmed or taken_up & claim.affirmed:
        return False
    subject = was.subject - implied_by(frozenset().union(*(value.kinds for value in was.values)))
    if subject:
        return 2 * len(subject & claim.affirmed) > len(subject)
    return bool(was.subject & claim.affirmed) or (claim.standing and given_up <= claim.chosen)


def _is_claim(memory: Known) -> bool:
    return len(memory.text) <= LONGEST_CLAIM


def _repeats(new: Known, old: Known) -> bool:
    if normalized(new.text).lower() == normalized(old.text).lower():
        return True
    if not (_is_claim(new) and _is_claim(old)):
        return False
    claim, known = parse(new.text), parse(old.text)
    return says_the_same(claim, known) and claim.reason <= known.reason


def _replaced(later: Known, candidates: Sequence[Known]) -> list[Known]:
    """Those of the earlier memories that the later one puts an end to."""
    claim = parse(later.text)
    open_to_it = [
        (memory, parse(memory.text))
        for memory in candidates
        if (later.from_user or not memory.from_user)
        and (memory.time < later.time or claim.switched)
    ]
    if sure := [memory for memory, old in open_to_it if _ends(claim, old)]:
        return sure
    possible = [memory for memory, old in open_to_it if may_overturn(claim, old)]
    return possible if len(possible) == 1 else []


def _ends(claim: Claim, old: Claim) -> bool:
    goes_back = old.switched and overturns(old, claim)
    # Merging a repeat keeps the old text, which would lose a reason given only now.
    explains = bool(claim.reason) and not old.reason and says_the_same(claim, old)
    return overturns(claim, old) or goes_back or explains
