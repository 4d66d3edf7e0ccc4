"""From a sentence as it was said to statements that read well alone."""

import re

from ..text.prose import Sentence, finished, is_chinese, length, shortened
from ..text.terms import simplified, terms
from . import cues
from .clauses import clauses
from .cues import pattern

LONGEST = 40  # words

# Talk about the talk: a clause of these words alone says nothing.
_EMPTY_WORDS = """
ok oh ah um uh hmm hey well great good perfect cool nice fine right sure alright yep yup nope wait
sorry actually anyway however additionally finally first firstly second secondly lastly next
similarly btw fyi remember reminder note mind keep make ensure forget forgot almost totally
important key crucial essential rule convention standard guideline instruction practice policy
standing order item decision change update plan coding code style naming specific new previous
another one two couple thing point topic matter aspect regarding regard onto move moving shift
switch gear bit slightly speaking come task work want need like follow adopt apply implement use
start stick adhere give gave mention said told discuss emphasize introduce talk share go going
forward future always never consistent consistently consistency maintain team way simple small
different related earlier record context scratch thought exception immediately attention pay man oh
stop entirely refrain similar likewise indeed exactly absolutely foremost particular certain
preferred prefer current focus hand set expect across codebase base sure help improve readability
avoid potential conflict
好 嗯 记住 记得 注意 另外 总之 其实 再说一遍 算了 提醒 以后 决定
"""
_EMPTY = frozenset(terms(_EMPTY_WORDS))
_LEAD_IN = re.compile(r"(.{1,120}?)(?:[,:] |[，：]|,(?!\d)| [-—–] )\s*")
_LASTS = pattern(r"\b(from now on|(going|moving) forward|never|always)\b|以[后後]|今[后後]")
_OPENER = pattern(r"""
    ^((ok(ay)?|so|and|but|also|oh|well|yeah|yes|yup|yep|hmm+|actually|btw|fyi|please|just
    |plus)\b[ ,.]+
    |(remember|note|keep in mind|don't forget)( that| to|(?= we\b| i\b))[ ]
    |i (think|feel like) (?=we\b|let's)
    |(one|another|the|a) [\w' ]{0,50}\b(rule|convention|thing|standard|guideline
    |practice)s?[\w' ]{0,40}?
    [ ]is (that |to |(?=\w+ing ))|i (now )?want to (emphasi[sz]e|stress) that[ ]
    |it's important (that you|to) (?=always)
    |.*\b(important|consistency|updat\w+)\b.*, (so|and) (?=from now on|going forward|i want|i need
    |i'd like)
    |(请|請)?(记住|記住|另外|还有|還有|对了|對了|好的|嗯|那就(?=用))[，,：: ]*)
""")
_ASKS_YOU = pattern(r"""
    (^|(?<=, ))((i (now |also )?(want|need|expect)|i'd like
    |i would like) you to (make sure (to |you ))?|please )
""")
_TRAILER = pattern(r"""
    ,? (i said|please|ok|okay|thanks|as i said( before)?)[.!]*$|(?<=\S)[ ]*[😀-🙏]+$
""")
_GIVES_REASON = pattern(r"""
    ^(because|otherwise|that way|(this|that|it) (is to|is because|helps|keeps|avoids|prevents|breaks
    |makes
    |will help|saves))\b|^(因为|否则|不然|这样)
""")
_TOPIC = pattern(r".*\b(?:for|of|about|regarding|name) (?:your |our |the )?((?:\w+ ){0,2}\w+s)\W*$")
_ASKS_AFTER = pattern(r"""
    (,|;| -| –| —) (so |and |but )?((can|could|would|will|do|does|should) (you|we|i|it|that)|how
    |what|why)\b.*\?$
    |, (can|could) you .*|, (right|ok|okay|understood)\?$
""")


def asserted(text: str) -> str:
    """The part of a sentence that is not a question."""
    text = _ASKS_AFTER.sub("", text)
    return "" if cues.QUESTION.search(simplified(text)) and not _is_rule_on_asking(text) else text


def has_substance(text: str) -> bool:
    return not _EMPTY.issuperset(terms(text))


def statements(sentence: Sentence) -> list[str]:
    """One text for each thing that the sentence lays down."""
    text = _with_antecedent(_without_fillers(sentence.text), sentence.previous)
    if _takes_back(sentence) and not is_chinese(text) and "instead" not in text:
        text = f"{text.rstrip('.!')} instead"
    parts = [finished(shortened(part, LONGEST)) for part in clauses(text) if has_substance(part)]
    if len(parts) == 1 and _GIVES_REASON.search(simplified(sentence.following)):
        explained = f"{parts[0]}{'' if is_chinese(text) else ' '}{finished(sentence.following)}"
        return [explained] if length(explained) <= LONGEST else parts
    return parts


def without_opening(text: str) -> str:
    while (shorter := _OPENER.sub("", text)) != text:
        text = shorter
    return text


def _is_rule_on_asking(text: str) -> bool:
    """注释只写为什么: Chinese has question words in statements, but not beside these cues."""
    return (
        is_chinese(text)
        and text[-1] not in "?？吗嗎呢"
        and bool(re.search("一律|禁止|必[须須]|只[写寫]", text))
    )


def _takes_back(sentence: Sentence) -> bool:
    return any(cues.TAKES_BACK.search(text) for text in (sentence.text, sentence.previous))


def _without_fillers(text: str) -> str:
    text = without_opening(text.lstrip('"“') if text.count('"') == 1 else text)
    while (lead := _LEAD_IN.match(text)) and not has_substance(lead[1]):
        if _LASTS.search(lead[1]) and length(lead[1]) <= 4:
            return lead[0] + _without_fillers(text[lead.end() :])
        text = without_opening(text[lead.end() :])
    return _TRAILER.sub("", _ASKS_YOU.sub("", text, count=1))


def _with_antecedent(text: str, previous: str) -> str:
    """`Always sort them` after `a word on imports` is `Always sort imports`."""
    pronoun = re.match(r"((?:[\w']+,? ){1,5})them\b", text)
    topic = _TOPIC.match(previous[-200:])
    if pronoun and topic and not re.search(r"(?i)\w{3}(?<!alway)s\b", pronoun[1]):
        return f"{pronoun[1]}{topic[1]}{text[pronoun.end() :]}"
    fits = 2 < length(previous) < LONGEST - length(text)
    if fits and re.match(r"(?i)(it|they|that|because)\b(?!'s| turn)", text) and asserted(previous):
        return f"{finished(without_opening(previous))} {finished(text)}"
    return text
