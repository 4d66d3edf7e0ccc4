"""How two claims stand to each other. In doubt, both hold."""

import re
from itertools import combinations

from . import words
from .claims import PLAIN, Claim
from .tokens import NAME, Token, implied_by, is_listed, meanings

Words = frozenset[str]

# Kinds that describe a thing and name none.
_QUALITIES = frozenset(
    {"weekday", "length", "rhythm", "switch", "trigger", "need", "waiting", "colour", "theme"}
)
# A project has several of these at once, unless a subject says which is meant.
_PLURAL_KINDS = _QUALITIES | {"language", "system", "data-format"}


def says_the_same(one: Claim, other: Claim) -> bool:
    shared = one.values & other.values
    implied = frozenset().union(*map(_always_implied, shared))
    if _kinds(shared) - PLAIN and one.subject & other.subject:
        implied |= _spare_verbs(one, other)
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


def _always_implied(value: Token) -> Words:
    """Redis may be the cache or the queue, so neither word goes without saying."""
    return frozenset.intersection(*(implied_by(frozenset({kind})) for kind in value.kinds))


def _same_but_for(one: Words, other: Words, implied: Words) -> bool:
    """Only words that go without saying differ, and those do not name two different scopes."""
    scopes = meanings(words.SCOPES)
    return one ^ other <= implied and not ((one - other) & scopes and (other - one) & scopes)


def _is_mirrored(one: Claim, other: Claim) -> bool:
    """`A calls B` has the words of `B calls A`."""
    shared = [word for word in dict.fromkeys(one.order) if word in other.affirmed]
    place = {word: other.order.index(word) for word in shared}
    if one.head and other.head and one.head.isdisjoint(other.head):
        return True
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
    if _is_ambiguous(earlier, only_new):
        return False
    if not only_old - earlier.verbs:
        return later.switched or not values or not only_new - implied - later.verbs
    is_named = bool(_kinds(values) - PLAIN)
    if later.values:
        implied = implied_by(_kinds(values) & _kinds(later.values)) or implied
    return only_old <= implied or (later.switched and is_named and not only_new - later.verbs)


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
    if kinds := (_kinds(new) & _kinds(old)) - NAME - PLAIN:
        # `Stripe Checkout` is one value; any other value of a further kind is part of the subject.
        tolerated = kinds | NAME if later.switched else kinds
        new, old = (frozenset(v for v in side if v.kinds & tolerated) for side in (new, old))
    about, was_about = _without(later, new), _without(earlier, old)
    implied = implied_by(kinds or _kinds(new | old))
    if later.announced:
        implied |= _spare_verbs(later, earlier, is_listed(kinds) and later.switched)
    if not exact:
        return _is_broader(about, was_about, implied) and is_listed(kinds - _PLURAL_KINDS)
    if not _same_but_for(about, was_about, implied):
        return False
    if _is_ambiguous(earlier, about):
        return False
    if kinds:
        return _compete_by_kind(later, earlier, kinds, bool(about & was_about))
    return bool(about & was_about) and _compete_by_wording(later, earlier, new, old)


def _is_ambiguous(earlier: Claim, subject: Words) -> bool:
    """A bare `We use Redis` need not have meant the queue."""
    has_many_uses = any(len(value.kinds) > 1 for value in earlier.values)
    return bool(subject) and not earlier.subject and has_many_uses


def _without(claim: Claim, values: frozenset[Token]) -> Words:
    return claim.affirmed - {value.meaning for value in values}


def _spare_verbs(one: Claim, other: Claim, both: bool = False) -> Words:
    """`Use X for mail` may become `mail is delivered by X`, but `tagged` is not `announced`."""
    verbs, others = one.verbs - other.affirmed, other.verbs - one.affirmed
    return verbs | others if both or not (verbs and others) else frozenset()


def _is_broader(about: Words, was_about: Words, implied: Words) -> bool:
    narrower = was_about - about - implied
    return about <= was_about and len(narrower) <= 2 and not narrower & meanings(words.SCOPES)


def _compete_by_kind(later: Claim, earlier: Claim, kinds: Words, share_subject: bool) -> bool:
    if not (later.announced or (later.standing and earlier.standing)):
        return False
    if share_subject:
        return True
    if kinds <= _PLURAL_KINDS:
        return later.switched and is_listed(kinds)
    return is_listed(kinds) and (later.announced or later.settled)


def _compete_by_wording(
    later: Claim, earlier: Claim, new: frozenset[Token], old: frozenset[Token]
) -> bool:
    """At least one value is of no known kind, so the wording must show that they compete."""
    sides = [_kinds(new), _kinds(old)]
    known = [kinds for kinds in sides if not kinds <= NAME | PLAIN]
    if len(known) == 2 or not all(is_listed(kinds - _QUALITIES) for kinds in known):
        return False
    if PLAIN in sides:
        return later.switched or (later.from_now and NAME in sides)
    if later.announced:
        return True
    unnumbered = {re.sub(r"\d+", "", value.meaning) for value in new | old}
    assigned = later.chosen <= later.assigned and earlier.chosen <= earlier.assigned
    return assigned and len(new) == len(old) == 1 and len(unnumbered) == 2 and not known
