"""How likely each sentence of a prompt is to last.

The classifier reads a sentence alone. Its odds are weighed with the sentence's words and its
place in the prompt, as `benchmarks.memories.calibration` found them to count in real prompts.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..models.classifier import Classifier
from ..text.prose import Sentence, length, own_sentences

CALIBRATION_FILE = Path(__file__).with_name("calibration.json")
# The least confidence for a memory, and for a suggestion.
KEPT, SUGGESTED = 0.25, 0.07
FIRST_READ, LAST_READ = 16, 4  # sentences of a long prompt
LONGEST_SENTENCE, SHORT_PROMPT = 70, 25  # words

Signs = dict[str, float]

_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")  # in which no phrase is known


@dataclass(frozen=True)
class Calibration:
    signs: Signs  # the weight of each
    phrases: dict[str, float]

    def confidence(self, text: str, signs: Signs) -> float:
        signs = signs | {"bias": 1, "phrases": self.of_phrases(text)}
        return 1 / (1 + math.exp(-sum(self.signs[name] * value for name, value in signs.items())))

    def of_phrases(self, text: str) -> float:
        return math.fsum(self.phrases.get(phrase, 0) for phrase in phrases(text))


CALIBRATION = Calibration(**json.loads(CALIBRATION_FILE.read_text(encoding="utf-8")))


def judged(text: str, classifier: Classifier) -> list[tuple[Sentence, float]]:
    """Each sentence that the user wrote, with the probability that it lasts."""
    return [
        (sentence, CALIBRATION.confidence(sentence.text, signs) if signs else 0.0)
        for sentence, signs in with_signs(text, classifier)
    ]


def of_choice(text: str, classifier: Classifier) -> float:
    """Our own wording of a choice is weighed as a short prompt, but cannot make it last."""
    odds = _odds(text, classifier)
    signs = {"odds": odds, "odds in a short prompt": max(odds, 0), "short prompt": 1}
    return CALIBRATION.confidence(text if odds > 0 else "", signs)


def with_signs(text: str, classifier: Classifier) -> list[tuple[Sentence, Signs]]:
    """A sentence that was not read has none."""
    said = own_sentences(text)
    read = read_places(said)

    def signs(sentence: Sentence) -> Signs:
        odds = _odds(sentence.text, classifier)
        is_short = length(text[:1000]) <= SHORT_PROMPT
        return {
            "odds": odds,
            "odds in a short prompt": max(odds, 0) * is_short,
            "short prompt": is_short,
            "long prompt": math.log1p(len(text) / 500),
            "written out": is_short and odds > 0 and _is_written_out(sentence.text),
            "another script": odds > 0 and bool(_OTHER_SCRIPT.search(sentence.text)),
            "after a paste": sentence.after_paste,
            "listed": sentence.listed,
        }

    return [(one, signs(one) if at in read else {}) for at, one in enumerate(said)]


def read_places(said: Sequence[Sentence]) -> list[int]:
    readable = [at for at, one in enumerate(said) if 1 < length(one.text) < LONGEST_SENTENCE]
    return sorted({*readable[:FIRST_READ], *readable[-LAST_READ:]})


def phrases(text: str) -> set[str]:
    """Words and pairs of words, in Latin letters."""
    words = re.findall(r"[a-z]+|\?", re.sub("['’]", "", text.lower()))
    return {*words, *map(" ".join, pairwise(["^", *words]))}


def _is_written_out(text: str) -> bool:
    return text[-1] in ".。" and not text[0].islower()


def _odds(text: str, classifier: Classifier) -> float:
    lasts = min(max(classifier.read(text).lasts, 1e-4), 1 - 1e-4)
    return math.log(lasts / (1 - lasts))
