"""How two claims stand to each other. In doubt, both hold."""

import re
from itertools import combinations

from claude_mem.tasks.change import words
from claude_mem.tasks.change.claims import PLAIN, Claim
from claude_mem.tasks.change.tokens import NAME, Token, implied_by, is_listed, meanings

Words = frozenset[str]

# A project has several of these at once, unless a subject says which is meant.
_PLURAL_KINDS = frozenset({"language", "system", "data-format", "weekday", "length", "rhythm"})


def says_the_same(one: Claim, other: Claim) -> bool:
    implied = implied_by(_kinds(one.values & other.values))
    if not _same_but_for(one.affirmed, other.affirmed, implied) or _is_mirrored(one, other):
        return False
    if one.affirmed & other.affirmed:
        # `pnpm, not npm` only spells out `pnpm`.
        return one.refused == other.refused or (
            bool(one.values) and not (one.refused and other.refused)
        )
    return bool(one.refused) and one.refused == other.refused and one.affirmed == other.affirmed


def overturns(later: Claim, earlier: Claim) -> bool:
    """Whether the two cannot both hold, and speak of the same thing."""
    return (
        _refuses(later, earlier) or _allows(later, earlier) or _rivals(later, earlier, exact=True)
    )


def may_overturn(later: Claim, earlier: Claim) -> bool:
    """`We switched to X` names no subject, so it may mean this one if there is no other."""
    return later.switched and _rivals(later, earlier, exact=False)


def _kinds(values: frozenset[Token]) -> Words:
    return frozenset().union(*(value.kinds for value in values))


def _same_but_for(one: Words, other: Words, implied: Words) -> bool:
    """Only words that go without saying differ, and those do not name two different scopes."""
    scopes = meanings(words.SCOPES)
    return one ^ other <= implied and not ((one - other) & scopes and (other - one) & scopes)


def _is_mirrored(one: Claim, other: Claim) -> bool:
    """`A calls B` has the words of `B calls A`."""
    shared = [word for word in dict.fromkeys(one.order) if word in other.affirmed]
    place = {word: other.order.index(word) for word in shared}
    if one.chosen != other.chosen and all(
        value.kinds == NAME for value in one.values | other.values
    ):
        return bool(one.values and other.values)
    plain = [word for word in shared if word not in one.chosen or len(one.values) > 1]
    return any(place[a] > place[b] > place[c] for a, b, c in combinations(plain, 3))


def _refuses(later: Claim, earlier: Claim) -> bool:
    """The later one gives up what the earlier one chose."""
    given_up = (later.refused & earlier.affirmed) - later.affirmed
    values = frozenset(value for value in earlier.values if value.meaning in given_up)
    implied = implied_by(_kinds(values))
    if not given_up or later.refused - earlier.affirmed - later.affirmed - implied:
        return False
    if earlier.values and not values and _kinds(earlier.values) != PLAIN:
        return False
    new_subject = (later.subject | later.refused) - given_up
    only_old = earlier.affirmed - given_up - later.affirmed - later.refused
    only_new = new_subject - earlier.affirmed
    if only_new & meanings(words.SCOPES) - implied:
        return False
    if not only_old - earlier.verbs:
        return later.switched or not values or not only_new - implied - later.verbs
    if later.values:
        implied = implied_by(_kinds(values) & _kinds(later.values)) or implied
    return only_old <= implied or (later.switched and bool(values) and not only_new - later.verbs)


def _allows(later: Claim, earlier: Claim) -> bool:
    """The later one affirms just what the earlier one refused."""
    if earlier.affirmed or not earlier.refused or later.refused & earlier.refused:
        return False
    return _same_but_for(later.affirmed, earlier.refused, implied_by(_kinds(later.values)))


def _rivals(later: Claim, earlier: Claim, exact: bool) -> bool:
    """One subject, and another value of the same kind."""
    new = frozenset(value for value in later.values if value.meaning not in earlier.affirmed)
    old = frozenset(value for value in earlier.values if value.meaning not in later.affirmed)
    if not new or not old or (later.additive and not later.switched) or earlier.additive:
        return False
    kinds = _kinds(new) & _kinds(old)
    if kinds - NAME - PLAIN:
        matched = all(value.kinds & kinds for value in old) and len(old) <= 2
        matched = matched and all(value.kinds & kinds or later.switched for value in new)
        return matched and _typed_rivals(later, earlier, kinds, exact)
    same_subject = bool(later.subject) and later.subject == earlier.subject
    return same_subject and _untyped_rivals(later, earlier, new, old)


def _typed_rivals(later: Claim, earlier: Claim, kinds: Words, exact: bool) -> bool:
    announced = later.switched or later.from_now
    if not (announced or (later.standing and earlier.standing)):
        return False
    implied = implied_by(kinds)
    if announced and is_listed(kinds):
        implied |= later.verbs | earlier.verbs
    if not exact:
        narrower = earlier.subject - implied
        return (
            is_listed(kinds - _PLURAL_KINDS)
            and not later.subject - earlier.subject
            and len(narrower) <= 2
            and not narrower & meanings(words.SCOPES)
        )
    if not _same_but_for(later.subject, earlier.subject, implied):
        return False
    if later.affirmed & earlier.affirmed:
        return True
    if kinds <= _PLURAL_KINDS:
        return later.switched and is_listed(kinds)
    return is_listed(kinds) and (announced or later.settled)


def _untyped_rivals(
    later: Claim, earlier: Claim, new: frozenset[Token], old: frozenset[Token]
) -> bool:
    """At least one value is of no known kind, so the wording must show that they compete."""
    sides = [_kinds(new), _kinds(old)]
    if not any(kinds <= NAME | PLAIN for kinds in sides):
        return False
    if any(not (kinds <= NAME | PLAIN or is_listed(kinds)) for kinds in sides):
        return False
    if PLAIN in sides:
        return later.switched or (later.from_now and NAME in sides)
    if later.switched or (later.from_now and len(new) == len(old)):
        return True
    unnumbered = {re.sub(r"\d+", "", value.meaning) for value in new | old}
    assigned = later.chosen <= later.assigned and earlier.chosen <= earlier.assigned
    return assigned and len(new) == len(old) == 1 and len(unnumbered) == 2 and sides[0] == sides[1]
