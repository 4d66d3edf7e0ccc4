"""Choices that only make sense with the assistant's turn before them."""

import re

from ..text.prose import finished, is_chinese, length, shortened
from ..text.sentences import sentences
from ..text.terms import simplified, terms
from . import cues
from .cues import pattern
from .wording import LONGEST, has_substance

LONGEST_ASSENT = 30  # words
OFFER_LENGTH = 6000  # characters, from the end of the assistant's turn

_POSITIONS = {
    word: position
    for position, words in enumerate(
        [
            "1 a first former 一",
            "2 b second latter 二",
            "3 c third 三",
            "4 d fourth 四",
            "5 e fifth 五",
        ]
    )
    for word in words.split()
}
_PICK = pattern(r"""
    \b(?:go(?:ing)? (?:with|for)|pick|choose|prefer|take|use|do
    |like) (?:the |option |approach |number |\#)*
    (first|second|third|fourth|fifth|former|latter|[1-5]|(?-i:[A-E])|(?<=option )[a-e])
    (?: one| option| approach)?(?=\s*($|[,.;!:]|because|since|please|then))
    |^(?:(?:ok|okay|yes|yeah),? )?(?:option|approach|the) ([1-5a-e]|first|second|third|latter
    |former)
    (?: one| option| approach)?(?=\s*($|[,.;!:]|because|please|it is|sounds|is ))
    |第([一二三四五1-5])[个种]|(?:方案|选项?) ?([一二三四五1-5a-e])(?![a-z个下])
""")
_NAMED_OPTION = pattern(r"""
    ^\W*(?:option|approach|方案|选项|選項) ?([1-5a-e一二三四五])(?![a-z])[\s*:：.)、—–-]*(.+)
""")
_NUMBERED_OPTION = pattern(r"^[#* ]{0,5}\(?([1-5a-e])[.)、] ?(.+)")
_ALTERNATIVES = pattern(r"""
    \b(options?|approach(es)?|alternatives?|ways|choices?|either|which|prefer|could|or)\b|方案|选|哪
    |种
""")
_AGREES = pattern(r"""
    ^((yes|yeah|yep|ok|okay|sure|agreed|sounds good|good idea|(let's )?(do|go with) (that|it)
    |go ahead|please
    |好的?|可以|同意|行|就这样|就这么[办定])[,.!，。！吧 ]*)+$
""")
_PROPOSAL = pattern(r"""
    ^(?:(?:should|shall) (?:we|i)|i(?:'d| would)? (?:recommend|suggest
    |propose)(?: that)?(?: we)?)[ ]
    ((?:use|using|switch(?:ing)? to|adopt(?:ing)?|stor(?:e|ing)|go(?:ing)? with
    |standardi[sz]\w+) .+?)[?.]?$
    |^我?建议((?:使用|采用|改用|统一|用).+?)[。？]?$
""")
_ROUTINE_QUESTION = pattern(r"""
    \b(commit message|proceed|continue|next|today|the day|now|this (pr|commit|session)|ready
    |work(ed)? on)\b
    |继续|接下来|下一步|现在
""")
_ERRAND = pattern(r"""
    ^(commit|push|merge|run|re-?run|fix|review|check|skip|continue|wait|stop|open|create
    |investigate)\b
""")
_MARKUP = pattern(r"\*\*|\s*[(（](recommended|推荐|推薦)[)）]|^(option|方案) ?\w[:：] ?")


def chosen(text: str, offer: str) -> str | None:
    """The option or proposal of the assistant's that a short reply takes up."""
    reply = simplified(text)
    if length(reply) > LONGEST_ASSENT or not offer:
        return None
    offer = offer[-OFFER_LENGTH:]
    if _AGREES.search(reply):
        return _proposal(offer)
    pick = _PICK.search(reply)
    first = sentences(reply)[0] if pick else ""
    if (
        not pick
        or cues.QUESTION.search(first)
        or cues.GUESS.search(first)
        or cues.FORBIDS.search(first)
    ):
        return None
    position = _POSITIONS[next(group for group in pick.groups() if group).lower()]
    option = _options(offer).get(position)
    if not option or _ERRAND.search(option):
        return None
    reason = re.search(r"(?i)\b(because|since) .+|因[为為].+", text)
    option = shortened(option.rstrip(".。"), LONGEST - 10)
    if is_chinese(text):
        lead = "决定采用" if simplified(text + option) == text + option else "決定採用"
        return finished(f"{lead}：{option}{'，' + reason[0] if reason else ''}")
    return finished(shortened(f"We chose: {option}{', ' + reason[0] if reason else ''}", LONGEST))


def is_bare_pick(text: str) -> bool:
    """`Go with the second` says nothing once the list is gone."""
    return bool(_PICK.search(simplified(text))) and len(terms(text)) <= 8 and ":" not in text


def answered(text: str) -> list[str]:
    """The answers to the assistant's questions that settle something, each after its question."""
    found = []
    for line in text[:OFFER_LENGTH].splitlines():
        question, _, answer = line.partition(" → ")
        answer = _MARKUP.sub("", answer)
        is_routine = _ROUTINE_QUESTION.search(simplified(question)) or _ERRAND.search(answer)
        if answer and not is_routine and has_substance(question) and answer[-1] not in "?？":
            asked = shortened(sentences(question)[-1], LONGEST // 2 + 5)
            found.append(finished(shortened(f"{asked} → {answer}", LONGEST)))
    return found


def _options(offer: str) -> dict[int, str]:
    """The last list of alternatives, by position."""
    for style in (_NAMED_OPTION, _NUMBERED_OPTION):
        items = filter(None, map(style.match, offer.splitlines()))
        options = {_POSITIONS[item[1].lower()]: _MARKUP.sub("", item[2]).strip() for item in items}
        options = {
            at: text for at, text in options.items() if not re.match(r"(is|would|has) ", text)
        }
        if len(options) > 1 and _ALTERNATIVES.search(simplified(offer)):
            return {
                position: sentences(option)[0] for position, option in options.items() if option
            }
    for sentence in reversed(sentences(offer)):
        pair = re.search(
            r"(?i)(?:\b(?:use|either|prefer)|:|用) ?(.+?),?(?: or |还是|還是)(.+?)[?？.。]",
            sentence,
        )
        if pair:
            return {0: pair[1].strip(" ，"), 1: pair[2].strip()}
    return {}


def _proposal(offer: str) -> str | None:
    for sentence in reversed(sentences(_MARKUP.sub("", offer))[-3:]):
        found = _PROPOSAL.match(sentence)
        if found and not re.search(r" or |还是", sentence):
            agreed = f"Agreed: {found[1]}" if found[1] else f"决定{found[2]}"
            return finished(shortened(agreed, LONGEST))
    return None
