"""From sentences as they were said to statements that read well alone.

The patterns here are grammar: where a clause ends, and what points back. Whether any of it is
worth keeping is for the classifier to say.
"""

import re
from collections.abc import Iterator, Sequence

from ..models.classifier import Classifier, Reading
from ..text.prose import Sentence, finished, is_chinese, length, shortened
from ..text.terms import simplified
from .draft import LONGEST, Draft
from .judge import KEPT, SUGGESTED

# Probabilities that a clause lasts, when it is read alone.
PASSING, STANDING = 0.25, 0.8
READS_ALONE = 0.5  # that it names nothing which only the conversation shows
TAKEN_BACK = 0.6  # that a later sentence of the prompt replaces it
SECOND_THOUGHTS = 2  # how many sentences later a proposal can be taken back
ASKED_FOR = 0.5  # the least confidence in what the user tells us to remember

_REMEMBER = r"""((can|could)\ you\ )?(please\ )?remember(\ that\ |\ ?[,:-]\ |\ (?=my\ |our\ ))
    |[请請]?[记記]住(?![了吗嗎这這])[，,：:\ ]*"""
_OPENER = re.compile(
    rf"""^({_REMEMBER}|(ok(ay)?|so|and|but|also|oh|well|yeah|yes|yep|hm+|actually|btw|fyi|please
    |then|plus|moreover|honestly|sorry|lol|by\ the\ way|no(?=[ ](i|you|we|don'?t)\b))[ ,:]+
    |(no|nope|wait|note|great|good|important)\ ?[,:-]\ |(note|keep\ in\ mind)\ that[ ]|-[ ]
    |(i\ agree\ that|finally,|(go\ for\ it|go\ ahead|continue),?\ but|(for|on|re)\ \#?\d\d?[,:])[ ]
    |(.{{0,30}}\.md\ and\ )?add\ ((a\ note|remarks?)\ )?((to|in)\ \S+\ )?that\ (?=(\S+\ ){{5}})
    |remember\ (?=(the|we|i)\ )|(另外|[还還]有|[对對]了|好的|嗯)[，,：:\ ]+)+""",
    re.IGNORECASE | re.VERBOSE,
)
_TO_REMEMBER = re.compile(_REMEMBER, re.IGNORECASE | re.VERBOSE)
_TRAILER = re.compile(r"(?i),? (i said|please|thanks)[.!]*$")
_JOINT = re.compile(r"([,;] (?:and |but )?| [-–—] |[，；])")
_WHOLE = r"(repo|project|code ?base|app|team|machine|library|package|service|workspace)"
_POINTS_BACK = re.compile(
    r"(?i)(it|its|they|that|those|these|which|because|otherwise|since|so|not|instead|the reason"
    r"|for (example|instance)|(never|only|always) (as|in|on|with|by|from|via|to|for|at))\b"
    rf"|this (?!is an? {_WHOLE})(is|was|way|will|would|should|\w+s)\b"
    r"|因为|原因是|否则|不然|这样|所以|它|那是|避免|以免"
)
# The other half of what was just laid down: what to do in its place, or what not to.
_OTHER_HALF = re.compile(r"(?i).*\binstead\b(?! of)|(不要|别|不能|不许)(用|存|写成)\W*\w{1,6}\W*$")
_OF_OURSELVES = re.compile(r"(?i)(we|our)\b|我[们們]")
_NEEDS_THE_REST = re.compile(
    r"(?i)\b(it|them|they|(?<!sure )that|those|these|instead|this(?! repo| project))\b"
    r"|[它那]|^不[用再]"
)
_CONDITION = re.compile(
    r"(?i)(if|when\w*|where|unless|once|until|to|for|in|on|before|after|while|every|each|any)\b"
    r"|如果|每次|.*([时前后]|的话)$"
)


def worded(
    id: str, judged: Sequence[tuple[Sentence, float]], classifier: Classifier
) -> list[Draft]:
    """A draft for each thing that a message lays down."""
    said = [sentence for sentence, _ in judged]
    drafts, used = [], set[int]()
    for at, confidence in _conclusions(judged, classifier).items():
        if at in used:
            continue
        parts = _parts(_bare(said[at].text), classifier)
        if len(parts) > 1:
            quotes = ((id, said[at].quote),)
            drafts += [Draft(_joined([part]), quotes, confidence) for part in parts]
            continue
        texts = {at: parts[0]}
        if _points_back(parts[0]):
            if at - 1 not in used and _fits(said, at - 1, at, parts[0]):
                texts = {at - 1: without_opening(said[at - 1].text)} | texts
            else:
                confidence = min(confidence, SUGGESTED)
        elif parts[0][-1] in "?？" or classifier.read(parts[0]).alone < READS_ALONE:
            confidence = min(confidence, SUGGESTED)
        if _fits(said, at + 1, at, " ".join(texts.values())) and _goes_on(judged, at, classifier):
            texts[at + 1] = said[at + 1].text
            confidence = max(confidence, judged[at + 1][1])
        used.update(texts)
        quotes_used = tuple((id, said[place].quote) for place in texts)
        drafts.append(Draft(_joined(list(texts.values())), quotes_used, confidence))
    return drafts


def without_opening(text: str) -> str:
    return _OPENER.sub("", text) or text


def _bare(text: str) -> str:
    bare = _TRAILER.sub("", without_opening(text))
    return bare.rstrip("?？") if _is_asked_for(text) else bare


def _is_asked_for(text: str) -> bool:
    rest, asked = without_opening(text), _TO_REMEMBER.search(text)
    opens_with_it = asked is not None and asked.end() <= len(text) - len(rest)
    return opens_with_it and length(rest) >= 2 and not _CONDITION.match(rest)


def _goes_on(judged: Sequence[tuple[Sentence, float]], at: int, classifier: Classifier) -> bool:
    """Whether the next sentence belongs to this one. A lone remark on a decision is its reason."""
    text, confidence = judged[at + 1][0].text, judged[at + 1][1]
    if text[-1] in "?？":
        return False
    if _points_back(text) or _is_other_half(text):
        return True
    return (
        len(judged) == 2
        and confidence < KEPT
        and bool(_OF_OURSELVES.match(text))
        and classifier.read(judged[at][0].text).type == "decision"
        and max(classifier.read(text).activities.values()) < STANDING  # else it is a request
    )


def _conclusions(
    judged: Sequence[tuple[Sentence, float]], classifier: Classifier
) -> dict[int, float]:
    """The sentences that last, by place. One that is taken back gives way to its correction."""
    confidences = [max(chance, ASKED_FOR * _is_asked_for(one.text)) for one, chance in judged]
    for at, (sentence, _) in enumerate(judged):
        for later in range(at + 1, min(at + 1 + SECOND_THOUGHTS, len(judged))):
            correction = judged[later][0]
            if (
                confidences[at] >= SUGGESTED
                and not correction.listed
                and _takes_back(sentence.text, correction.text, classifier)
            ):
                confidences[at], confidences[later] = 0, max(confidences[at], confidences[later])
    return {at: confidence for at, confidence in enumerate(confidences) if confidence >= SUGGESTED}


def _takes_back(proposal: str, later: str, classifier: Classifier) -> bool:
    """A correction makes sense in one order only. "Use X instead" has to conflict in both."""
    orders = [(proposal, later)] + [(later, proposal)] * _is_other_half(later)
    return all(classifier.compare(*order).replaces >= TAKEN_BACK for order in orders)


def _parts(text: str, classifier: Classifier) -> list[str]:
    """Without an errand that came along, and apart where each half can change alone."""
    for first, joint, second in _halves(text):
        clauses = _JOINT.split(simplified(first))
        if _points_back(second) or any(map(_CONDITION.match, clauses)) or second.startswith("to "):
            continue
        is_polite, second = second.lower().startswith("please "), without_opening(second)
        one, other = classifier.read(first), classifier.read(second)
        needs_first = _NEEDS_THE_REST.search(second) or _is_other_half(second)
        stands_alone = other.lasts > STANDING and not needs_first
        if stands_alone and _is_errand(first, one):
            return _parts(second, classifier)
        if one.lasts > STANDING and _is_errand(second, other, is_polite):
            return _parts(first, classifier)
        if (
            stands_alone
            and one.lasts > STANDING
            and joint in (", and ", "; ", "，", "；")
            and classifier.compare(first, second).both > STANDING
        ):
            return [first, *_parts(second, classifier)]
    return [text]


def _is_errand(clause: str, reading: Reading, is_polite: bool = False) -> bool:
    asks = is_polite or clause[-1] in "?？" or max(reading.activities.values()) > 0.5
    return asks and reading.lasts < PASSING


def _halves(text: str) -> Iterator[tuple[str, str, str]]:
    for joint in list(_JOINT.finditer(text))[:4]:
        first, second = text[: joint.start()], text[joint.end() :]
        is_closed = first.count("(") == first.count(")") and not first.count("`") % 2
        if is_closed and min(length(first), length(second)) >= 2.5:
            yield first, joint[0], second


def _is_other_half(text: str) -> bool:
    return bool(_OTHER_HALF.match(simplified(text)))


def _points_back(text: str) -> bool:
    return bool(_POINTS_BACK.match(simplified(text)))


def _fits(said: Sequence[Sentence], neighbour: int, at: int, text: str) -> bool:
    return (
        0 <= neighbour < len(said)
        and said[neighbour].line == said[at].line
        and 2 <= length(said[neighbour].text) <= LONGEST - length(text)
    )


def _joined(texts: list[str]) -> str:
    space = "" if is_chinese(texts[0]) else " "
    return space.join(finished(shortened(text, LONGEST)) for text in texts)
