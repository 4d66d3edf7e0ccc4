"""A sentence that lays down several things comes apart, so that each can change alone."""

import re

from ..text.prose import length
from ..text.terms import simplified
from . import cues
from .cues import pattern

_JOINT = pattern(r"([,;] (?:and |but |so )?| and |[，；](?:另外|还有|還有|而且|并且|並且)?)")
_STATES = (cues.DECIDED, cues.CHANGED, cues.STATE, cues.SETTING)
_ORDERS = (cues.STANDING_ORDER, cues.PREFERS, cues.FORBIDS)
_POLITE = pattern(r"^(please |also |just |remember that )+")
_ERRAND = pattern(r"""
    ^(please |now )*(fix|add|update|create|write|implement|change|migrate|port|set up)
    [ ](the|an?|this|our)\b|^(请|麻烦)?你?帮[我忙]|^(请|麻烦)
""")
# What comes after a condition holds only under it.
_CONDITION = pattern(r"""
    \b(if|when|whenever|unless|once|until)\b|^(for|in|on|before|after)\b|如果|[时前]，|的话|每次
""")
_GIVES_UP = pattern(
    r"\b(no longer|any ?more|dropped|stop(ped)?|used to)\b|不再|放弃|弃用|不用|以前"
)
# It points back, refuses the other choice, or has no subject of its own.
_LEANS_BACK = pattern(r"""
    \b(it|its|they|them|that|those|these|which|there|ones?|instead|too|either|because)\b
    |\bthis\b(?! (repo|project|codebase))|[它那]|这(?!个?(项目|仓库))
    |^(don't|do not|never) (use )?\S+$|^(must|is|are|uses?|runs?|only|not|no more|to)\b
    |^(不|不要|不准|不能|别|禁止)再?用|^(以后|现在|所以)?(改|换|用|统一|一律|都|只|必须|默认|部署|不再|就)
    |^(因为|否则|不然|所以|避免|以免|为了|但|也|而)
""")

_RULE_VERBS = "use|start|begin|end|include|add|keep|put|write|name|prefix|import"
_NEXT_RULE = pattern(rf"""
    ,? and (?=(?:always|never|make sure|{_RULE_VERBS}) \S+ \S+|for \w+ \w+,)
    |; (?=always|never|we )
""")
_SHARED_VERB = pattern(rf"""
    (.*?\b(?:{_RULE_VERBS}) )(.+? (with|for|in) \S+?),? and (\w[\w ]+ \3 \S+)
""")


def clauses(text: str) -> list[str]:
    """Each statement of a sentence, without an errand that came along."""
    return [rule for clause in _independent(text) for rule in _listed_rules(clause)]


def _independent(text: str) -> list[str]:
    if _CONDITION.search(simplified(text)):
        return [text]
    first, *rest = _JOINT.split(text)
    found = [first]
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        bare = _POLITE.sub("", clause)
        before, after = simplified(found[-1]), simplified(bare)
        if _is_errand(after) and _has(before, _STATES) and not _has(before, _ORDERS):
            found.append(clause)
        elif _starts_anew(before, joint, after):
            found.append(bare)
        else:
            found[-1] += joint + clause
    return [clause for clause in found if not _is_errand(simplified(clause))] or [text]


def _starts_anew(before: str, joint: str, after: str) -> bool:
    if not (_is_statement(before) or _is_errand(before)) or not _is_statement(after):
        return False
    is_part_of_a_reason = cues.REASONED.search(before) and not _has(after, _ORDERS)
    follows_from_it = "so" in joint or _GIVES_UP.search(before)
    return not (is_part_of_a_reason or follows_from_it or _LEANS_BACK.search(after))


def _is_statement(clause: str) -> bool:
    return length(clause) >= 2.5 and _has(clause, _STATES + _ORDERS)


def _is_errand(clause: str) -> bool:
    lasting = (cues.GENERAL, cues.REASONED, cues.CONTRAST, cues.DECIDED, *_ORDERS)
    return bool(_ERRAND.search(clause)) and not _has(clause, lasting)


def _has(clause: str, signs: tuple[re.Pattern[str], ...]) -> bool:
    return any(sign.search(clause) for sign in signs)


def _listed_rules(text: str) -> list[str]:
    """Orders in a row, or one verb with several objects."""
    if _has(text, (cues.CHANGED, cues.FORBIDS)) or re.match(r"(?i)(if|unless)\b", text):
        return [text]
    first, *rest = _NEXT_RULE.split(text, maxsplit=1)
    is_rule = length(first) >= 4 and re.search(rf"(?i)\b(always|never|{_RULE_VERBS})\b", first)
    if rest and is_rule and not re.search(r"\b(it|them)\b", rest[0]):
        return [first, *_listed_rules(rest[0])]
    if shared := _SHARED_VERB.fullmatch(text):
        verb, objects, preposition, last = shared.groups()
        listed = objects.split(", ")
        are_alike = all(f" {preposition} " in one for one in listed)
        return [verb + one for one in [*(listed if are_alike else [objects]), last]]
    return [text]
