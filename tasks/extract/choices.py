"""Choices that only make sense with the assistant's turn, put into words that read alone."""

import re
from collections.abc import Sequence

from ..records import Message
from ..text.prose import finished, is_chinese, length, shortened
from ..text.sentences import sentences
from ..text.terms import simplified
from .draft import LONGEST, Draft

LONGEST_PICK = 200  # characters
OFFER_LENGTH = 6000  # characters, from the end of the assistant's turn
MOST_ANSWERS = 8

_POSITIONS = {
    word: position
    for position, words in enumerate(
        ["1 a first 一", "2 b second 二", "3 c third 三", "4 d fourth 四"]
    )
    for word in words.split()
}
_PICK = re.compile(
    r"(?i)(?:(?:ok|okay|yes|yeah),? )?(?:let'?s |i |we'll )?"
    r"(?:(?:go with|pick|prefer|take|use|do|like) (?:the |option |approach )*|option |the )"
    r"(first|second|third|fourth|[1-4a-d])(?: one| option| approach)?"
    r"(?= ?($|[,.;!]|because|please))"
    r"|[^不别]{0,6}?(?:第([一二三四1-4])[个种]|(?:方案|选项?) ?([一二三四1-4a-d])(?![a-z个下]))"
)
_NAMED_OPTION = re.compile(
    r"(?i)\W*(?:option|approach|方案|选项|選項) ?([1-4a-d一二三四])(?![a-z])"
    r"[\s*]*[:：.)、—–(（-][\s*]*(.+)"
)
_NUMBERED_OPTION = re.compile(r"(?i)[#* ]{0,5}\(?([1-4a-d])[.)、] ?(.+)")
_AGREES = re.compile(
    r"(?i)((yes|yeah|yep|ok|okay|sure|agreed|sounds good|好的?|可以|同意)\W*){1,3}"
)
_PROPOSAL = re.compile(
    r"(?i)(?:(?:should|shall) we |i(?:'d| would)? (?:recommend|suggest) (?:that )?(?:we )?"
    r"|我?建[议議])"
    r"(?!.*(?: or |还是))(.+?)[?.。？]?"
)
_REASON = re.compile(r"(?i)\b(because|since) .+|因[为為].+")
_MARKUP = re.compile(r"(?i)\*\*|\s*[(（](recommended|推荐|推薦)[)）]")


def taken_up(message: Message, before: Sequence[Message]) -> list[Draft]:
    """The option or proposal of the assistant's that a short reply takes up."""
    if not before or before[-1].role != "assistant" or len(message.text) > LONGEST_PICK:
        return []
    offer, reply = before[-1].text[-OFFER_LENGTH:], simplified(message.text)
    pick = _PICK.match(reply) if "?" not in reply and "？" not in reply else None
    if pick:
        option = _options(offer).get(_POSITIONS[(pick[1] or pick[3] or pick[4]).lower()])
    else:
        option = _proposal(offer) if _AGREES.fullmatch(reply) else None
    if not option:
        return []
    chosen = shortened(_MARKUP.sub("", option).strip(" .。:："), LONGEST - 10)
    reason = _REASON.search(message.text)
    if is_chinese(chosen):
        lead = "决定" if simplified(chosen) == chosen else "決定"
        text = f"{lead}：{chosen}{'，' + reason[0] if reason else ''}"
    else:
        text = f"We chose: {chosen}{', ' + reason[0] if reason else ''}"
    quotes = ((before[-1].id, option), (message.id, sentences(message.text)[0]))
    if reason and reason[0] not in quotes[1][1]:
        return [_decision(text, (*quotes, (message.id, reason[0])))]
    return [_decision(text, quotes)]


def answered(message: Message) -> list[Draft]:
    """The answers to the assistant's questions, each after its question."""
    found = []
    for line in message.text[:OFFER_LENGTH].splitlines()[:MOST_ANSWERS]:
        question, _, answer = line.partition(" → ")
        if question.strip() and answer.strip() and answer[-1] not in "?？":
            asked = sentences(question)[-1]
            text = f"{shortened(asked, LONGEST // 2 + 5)} → {_MARKUP.sub('', answer)}"
            found.append(_decision(text, ((message.id, line[line.rindex(asked) :]),)))
    return found


def _decision(text: str, quotes: tuple[tuple[str, str], ...]) -> Draft:
    return Draft(finished(shortened(text, LONGEST)), quotes, type="decision")


def _options(offer: str) -> dict[int, str]:
    """The first sentence of each in the last list of alternatives, by position."""
    for style in (_NAMED_OPTION, _NUMBERED_OPTION):
        items = [item for item in map(style.match, offer.splitlines()) if item and length(item[2])]
        options = {_POSITIONS[item[1].lower()]: sentences(item[2])[0] for item in items}
        if len(options) > 1:
            return options
    return {}


def _proposal(offer: str) -> str | None:
    proposals = filter(None, map(_PROPOSAL.fullmatch, reversed(sentences(offer)[-3:])))
    return next((proposal[1] for proposal in proposals), None)
