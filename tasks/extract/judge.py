"""Which sentences of a message are worth keeping.

Plain statements are known by their wording. The rest is left to linear classifiers on the
sentence's embedding, its cues and its place, fitted by `benchmarks.memories.fit`.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from ..records import Embed, Message, Vector
from ..text.prose import Sentence, length, own_sentences
from ..text.terms import simplified
from . import cues
from .wording import LONGEST, asserted, has_substance, without_opening

MOST_CANDIDATES = 16  # each costs an embedding
LONGEST_SENTENCE = 120  # words
SHORT_MESSAGE = 25  # words
LONGEST_TYPED = 1500  # characters; a longer message is mostly pasted
PLAIN_CONFIDENCE = 0.9
# In log odds.
BENEFIT_OF_DOUBT = 1.5  # for a tidy statement that shows no sign of passing
SMALL_TALK_MARGIN = 1.0  # for a plain statement to be dropped as small talk

CUES = {
    "technical": cues.TECHNICAL,
    "advises": cues.ADVISES,
    "declares": cues.DECLARES,
    "concludes": cues.CONCLUDES,
    "fragment": cues.FRAGMENT,
    "reviews": cues.REVIEWS,
    "routine": cues.ROUTINE,
    "reports": cues.REPORTS,
    "guess": cues.GUESS,
    "for now": cues.FOR_NOW,
    "trouble": cues.TROUBLE,
    "chore": cues.CHORE,
    "points": cues.POINTS,
    "standing order": cues.STANDING_ORDER,
    "decided": cues.DECIDED,
    "changed": cues.CHANGED,
    "prefers": cues.PREFERS,
    "forbids": cues.FORBIDS,
    "obliges": cues.OBLIGES,
    "wants": cues.WANTS,
    "we should": cues.WE_SHOULD,
    "opinion": cues.OPINION,
    "contrast": cues.CONTRAST,
    "general": cues.GENERAL,
    "reasoned": cues.REASONED,
    "intended": cues.INTENDED,
    "reminds": cues.REMINDS,
    "objects": cues.OBJECTS,
    "trap": cues.TRAP,
    "state": cues.STATE,
    "setting": cues.SETTING,
    "prescribes": cues.PRESCRIBES,
}
_TIDY = re.compile(r"[A-Z].*\.|[^a-z].*。|[\u4e00-\u9fff].{3,30}")
_EMPHATIC = {"standing order", "decided", "changed", "prefers", "prescribes", "concludes"}
_MATTER_OF_FACT = {"state", "setting", "forbids", "trap"}
_NEVER_INFERRED = {"guess", "reviews", "advises", "fragment"}
_BEYOND_THE_TASK = {"general", "contrast", "reasoned", "forbids", "obliges", "intended"}
_PASSING = {"trouble", "chore", "points", "reports", "reviews", "advises"}


@dataclass(frozen=True, slots=True)
class Candidate:
    sentence: Sentence
    cues: frozenset[str]
    place: dict[str, float]


@dataclass(frozen=True, slots=True)
class Classifier:
    """Scores above zero mean yes."""

    bias: float
    features: dict[str, float]
    embedding: Sequence[float] = ()

    def score(self, candidate: Candidate, vector: Vector | None) -> float:
        present = dict.fromkeys(sorted(candidate.cues), 1.0) | candidate.place
        score = self.bias + sum(
            self.features.get(name, 0) * value for name, value in present.items()
        )
        return score if vector is None else score + float(np.dot(vector, self.embedding))


@dataclass(frozen=True, slots=True)
class Weights:
    model: str  # the embedder that they were fitted on
    lasting: Classifier
    lasting_alone: Classifier  # for a message that is one tidy sentence
    small_talk: Classifier
    lasting_by_wording: Classifier  # for any other embedder


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files("claude_mem.tasks.extract").joinpath("weights.json").read_text())
    return Weights(
        stored.pop("model"), **{name: Classifier(**part) for name, part in stored.items()}
    )


def cues_in(text: str) -> frozenset[str]:
    wordings = {simplified(text), simplified(without_opening(text))}
    found = {name for name, cue in CUES.items() if any(map(cue.search, wordings))}
    main = cues.EXPLANATION.split(simplified(text), maxsplit=1)[0] or text
    if not cues.GUESS.search(main):
        found.discard("guess")
    return frozenset(found)


def candidates(message: Message, before: Sequence[Message]) -> list[Candidate]:
    said = own_sentences(message.text)
    spoken = sum(length(sentence.text) for sentence in said)
    asked = bool(before) and before[-1].role == "assistant" and "?" in before[-1].text[-400:]
    of_message = {
        "message length": math.log1p(len(message.text) / 100) / 2,
        "long message": len(message.text) > LONGEST_TYPED,
        "short message": spoken <= SHORT_MESSAGE and len(message.text) < 300,
        "opens the session": not before,
        "after a question": asked,
        "message objects": message.kind == "correction" or bool(cues.OBJECTS.match(message.text)),
        "message assents": bool(cues.ASSENTS.match(message.text)),
        "message reviews": bool(cues.REVIEWS.search(message.text[:LONGEST_TYPED])),
    }
    found = []
    for sentence in said:
        text = asserted(sentence.text) if len(sentence.text) < 8 * LONGEST_SENTENCE else ""
        if 2 <= length(text) <= LONGEST_SENTENCE and text[-1] not in ":：" and has_substance(text):
            place = of_message | {
                "after a paste": sentence.after_paste,
                "listed": sentence.listed,
                "sentence length": math.log(length(text) / 10),
                "names a file": bool(re.search(r"https?:|@\w|/\w+/", text)),
                "tidy": len(said) == 1
                and len(message.text) < 300
                and bool(_TIDY.fullmatch(message.text)),
            }
            found.append(Candidate(replace(sentence, text=text), cues_in(text), place))
    # In a long message, sentences that sound like rules are looked at before the others.
    ranked = sorted(range(len(found)), key=lambda at: not is_plain(found[at]))
    return [
        found[at]
        for at in sorted(ranked[: 2 * MOST_CANDIDATES])
        if at < MOST_CANDIDATES or is_plain(found[at])
    ]


def is_plain(candidate: Candidate) -> bool:
    """Whether the wording alone shows that it is meant to last."""
    found, place = candidate.cues, candidate.place
    if found & {"guess", "fragment"} or place["after a paste"]:
        return False
    if place["long message"]:
        return bool(cues.STANDING_ORDER.match(without_opening(candidate.sentence.text)))
    if "standing order" in found and length(candidate.sentence.text) <= LONGEST:
        return True
    if found & {"for now", "reviews"}:
        return False
    if "reminds" in found and "advises" not in found and not place["message reviews"]:
        return True
    if found & _EMPHATIC:
        return not (found & _EMPHATIC == {"prefers"} and "chore" in found)
    return bool(place["short message"] and found & _MATTER_OF_FACT and not found & _PASSING)


def worth_keeping(
    found: Sequence[Candidate], embed: Embed, model: str, weights: Weights
) -> list[tuple[Candidate, float]]:
    """Those that last, each with a confidence."""
    if not found:
        return []
    if model == weights.model:
        vectors = embed([candidate.sentence.text for candidate in found])
        scored = [
            (candidate, _score(candidate, vector, weights))
            for candidate, vector in zip(found, vectors, strict=True)
            if not _is_small_talk(candidate, vector, weights)
        ]
    else:
        scored = [(each, weights.lasting_by_wording.score(each, None)) for each in found]
    return [
        (
            candidate,
            PLAIN_CONFIDENCE if is_plain(candidate) else min(0.8, 1 / (1 + math.exp(-score))),
        )
        for candidate, score in scored
        if is_plain(candidate) or (score > 0 and may_last(candidate))
    ]


def may_last(candidate: Candidate) -> bool:
    found = candidate.cues
    is_written_out = candidate.place["tidy"] and candidate.sentence.text.endswith(".")
    is_errand = "chore" in found and not found & _BEYOND_THE_TASK and not is_written_out
    is_for_now = "for now" in found and candidate.place["short message"]
    is_narrative = cues.NARRATES.search(candidate.sentence.text) and not candidate.place["tidy"]
    return not (is_errand or is_for_now or is_narrative or found & _NEVER_INFERRED)


def _is_small_talk(candidate: Candidate, vector: Vector, weights: Weights) -> bool:
    margin = SMALL_TALK_MARGIN if is_plain(candidate) else 0
    return (
        "technical" not in candidate.cues and weights.small_talk.score(candidate, vector) > margin
    )


def _score(candidate: Candidate, vector: Vector, weights: Weights) -> float:
    in_place = weights.lasting.score(candidate, vector)
    alone = weights.lasting_alone.score(candidate, vector)
    if "declares" in candidate.cues and not candidate.cues & _PASSING:
        alone += BENEFIT_OF_DOUBT
    return max(in_place, alone) if candidate.place["tidy"] else in_place
