"""The examples that the classifier is shown: written, real and composed."""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.memories.composed import composed_pairs, composed_sentences
from benchmarks.memories.labelled import Prompt
from benchmarks.memories.written import EXAMPLES, rows
from claude_mem.tasks.models.classifier import TYPES
from claude_mem.tasks.text.prose import is_chinese, length, own_sentences, shortened
from claude_mem.tasks.text.terms import terms

# For each pass.
REAL_NEGATIVES = 2000
COMPOSED_SENTENCES = 800
COMPOSED_PAIRS = 3000
SIDES_OF_PAIRS = 700
BURIED_RULES = 200
INTRODUCED = 300
NUMBERED_PAIRS = 120
REAL_PAIRS = 200
MISMATCHED_PAIRS = 500
UNRELATED_PAIRS = 400
WRITTEN_SENTENCES = 0.45  # of them all

UNSURE = 0.6  # what is taught of a prompt that could go either way

# Openings that change nothing, and those that ask for something to be kept.
REMARKING = {
    True: ["FYI {}", "Important: {}", "Heads up, {}", "Note: {}", "By the way, {}", "Also, {}"],
    False: ["注意：{}", "对了，{}", "提醒一下，{}", "重要：{}"],
}
REMINDING = {
    True: ["Remember that {}", "remember {}", "Please remember: {}", "Can you remember that {}?"],
    False: ["记住{}", "记住，{}", "請記住：{}", "帮我记一下，{}"],
}


@dataclass(frozen=True)
class Example:
    """What is None is not known, and not taught."""

    text: str
    later: str | None = None
    lasts: float | None = None
    type: str | None = None
    everywhere: bool | None = None
    activities: tuple[str, ...] | None = None
    relation: str | None = None  # or "keeps", where it either repeats or both hold


class Course:
    def __init__(self, prompts: Sequence[Prompt], share: float = 1.0) -> None:
        """`share` of the written examples is used, to see what more of them would bring."""
        self._random = random.Random(0)
        self._sentences, self._pairs = (
            self._random.sample(examples, round(share * len(examples)))
            for examples in (
                [one for one in written if not is_left_out(one)]
                for written in (written_sentences(), written_pairs())
            )
        )
        first_tries = {text for *_, text in rows(EXAMPLES / "first_tries.tsv")}
        self._first_tries = [one for one in self._sentences if one.text in first_tries]
        real = {one.text.lower(): one for prompt in prompts for one in real_sentences(prompt)}
        self._positives = [one for one in real.values() if one.lasts]
        self._negatives = [one for one in real.values() if not one.lasts]
        self._neighbours = list(_neighbours(prompts))
        self._hardness = _hardness(self._sentences + self._positives, self._negatives)

    def one_pass(self) -> list[Example]:
        chosen = np.random.default_rng(self._random.getrandbits(32)).choice(
            len(self._negatives), REAL_NEGATIVES, replace=False, p=self._hardness
        )
        examples = [
            *self._random.sample(self._sentences, round(WRITTEN_SENTENCES * len(self._sentences))),
            *self._first_tries,
            *self._positives,
            *(one for one in self._positives if one.lasts == 1),  # twice, as they are few
            *(self._negatives[at] for at in chosen),
            *(
                _sentence(type, "-" if type == "none" else "project", activity or "?", text)
                for type, activity, text in composed_sentences(self._random, COMPOSED_SENTENCES)
            ),
            *self._sides(),
            *self._buried(),
            *self._introduced(),
            *self._mismatched(),
            *self._unrelated(),
            *self._numbered(),
            *self._with_another_subject(),
            *self._random.sample(self._neighbours, min(REAL_PAIRS, len(self._neighbours))),
            *map(self._turned, self._pairs),
            *(
                Example(earlier, later, relation=relation)
                for relation, earlier, later in composed_pairs(self._random, COMPOSED_PAIRS)
            ),
        ]
        return [
            replace(one, text=self._retyped(one.text), later=one.later and self._retyped(one.later))
            for one in examples
        ]

    def first_tries(self) -> list[Example]:
        """Each with a full stop and without."""
        return [
            replace(one, text=one.text.rstrip(".。") + stop)
            for one in self._first_tries
            for stop in ("", "。" if is_chinese(one.text) else ".")
            if not (stop and one.text[-1] in "?？!！")
        ]

    def _sides(self) -> Iterator[Example]:
        """A change is found only if both of its statements are kept."""
        changes = [pair for pair in self._pairs if pair.relation == "replaces"]
        for pair in self._random.choices(changes, k=SIDES_OF_PAIRS):
            yield Example(self._random.choice([pair.text, pair.later, pair.later]), lasts=True)

    def _buried(self) -> Iterator[Example]:
        """A rule or a second request, run together with a request."""
        short = [one for one in self._sentences if one.text.isascii() and length(one.text) < 14]
        requests = [one for one in short if not one.lasts and one.activities]
        for one in self._random.choices(short, k=2 * BURIED_RULES):
            request = self._random.choice(requests).text.rstrip(".?")
            joint = self._random.choice([", ", ", and ", ", also ", " - ", ", but "])
            yield replace(one, text=request + joint + one.text, activities=None)

    def _introduced(self) -> Iterator[Example]:
        short = [one for one in self._sentences if length(one.text) < 10]
        plain = [one for one in short if one.text.isascii() or is_chinese(one.text)]
        for one in self._random.choices(plain + 5 * self._first_tries, k=INTRODUCED):
            openings = REMINDING if one.lasts and self._random.random() < 0.5 else REMARKING
            opening = self._random.choice(openings[one.text.isascii()])
            text = re.sub(r"^[A-Z](?=[a-z])", lambda first: first[0].lower(), one.text)
            yield replace(one, text=opening.format(text.rstrip(".。")))

    def _mismatched(self) -> Iterator[Example]:
        """A change to one thing leaves the others alone."""
        changes = [pair for pair in self._pairs if pair.relation == "replaces"]
        for _ in range(MISMATCHED_PAIRS):
            one, other = self._random.choice(self._pairs), self._random.choice(changes)
            if set(terms(one.text + " " + one.later)).isdisjoint(terms(other.text)):
                yield Example(one.text, other.later, relation="both")

    def _unrelated(self) -> Iterator[Example]:
        """Or else any two sentences in real users' wording pass for a repeat."""
        real = self._positives + self._random.sample(self._negatives, len(self._positives))
        short = [one.text for one in real if length(one.text) < 22]
        for _ in range(UNRELATED_PAIRS):
            one, other = self._random.sample(short, 2)
            if len(set(terms(one)) & set(terms(other))) <= 1:
                yield Example(one, other, relation="both")

    def _with_another_subject(self) -> Iterator[Example]:
        """A short change is none once the words that its two sides share are made to differ."""
        shared = {
            pair: words
            for pair in self._pairs
            if pair.relation == "replaces" and length(f"{pair.text} {pair.later}") <= 15
            if 0 < len(words := _shared_words(pair)) <= 2
        }
        subjects = [word for words in shared.values() for word in words]
        for pair, words in shared.items():
            later = pair.later
            for word in words:
                others = [
                    one for one in subjects if one.isascii() == word.isascii() and one != word
                ]
                later = re.sub(rf"(?ia)(?<![a-z]){word}[a-z]*", self._random.choice(others), later)
            if later != pair.later:
                yield Example(pair.text, later, relation="both")

    def _numbered(self) -> Iterator[Example]:
        """Notes that differ by a serial number are different notes."""
        for one in self._random.sample(self._sentences, NUMBERED_PAIRS):
            label = self._random.choice(["Note", "memory", "fact number", "Rule", "item", "笔记"])
            form = self._random.choice(["{0} {1}: {2}", "{2} ({0} {1})", "{0} {1}"])
            numbers = self._random.sample(range(self._random.choice([10, 300])), 2)
            texts = (form.format(label, number, shortened(one.text, 10)) for number in numbers)
            yield Example(*texts, relation="both")

    def _turned(self, pair: Example) -> Example:
        """A repeat is one in either order."""
        if pair.relation == "repeats" and self._random.random() < 0.3:
            return replace(pair, text=pair.later, later=pair.text)
        return pair

    def _retyped(self, text: str) -> str:
        """So that a capital or a full stop tells nothing."""
        bare, draw = text.rstrip(".。"), self._random.random()
        if draw < 0.25:
            return bare[:1].lower() + bare[1:]
        if draw < 0.5 and bare[-1:].isalnum():
            return bare[0].upper() + bare[1:] + ("。" if bare[-1] >= "\u3040" else ".")
        return text


def is_left_out(example: Example) -> bool:
    """One written example in twenty is never taught, and serves to calibrate."""
    return zlib.crc32(f"{example.text}{example.later}".encode()) % 20 == 0


def written_sentences() -> Iterator[Example]:
    for file in sorted(set(EXAMPLES.glob("*.tsv")) - set(EXAMPLES.glob("pairs*"))):
        yield from (_sentence(*row) for row in rows(file))


def written_pairs() -> Iterator[Example]:
    for file in sorted(EXAMPLES.glob("pairs*.tsv")):
        yield from (Example(old, new, relation=relation) for relation, old, new in rows(file))


def real_sentences(prompt: Prompt) -> Iterator[Example]:
    """Of a lasting prompt, only the sentence that is most like each label."""
    said = [one.text for one in own_sentences(prompt.message.text) if 1 < length(one.text) < 70]
    if prompt.unsure:
        if 0 < len(said) <= 2:
            yield Example(max(said, key=len), lasts=UNSURE)
    elif not prompt.lasting:
        yield from (Example(text, lasts=False) for text in said)
    for label in prompt.lasting:
        likeness, text = max(((_likeness(text, label), text) for text in said), default=(0, ""))
        if likeness >= 2:
            type = label["type"] if label["type"] in TYPES else None
            yield Example(text, lasts=True, type=type, everywhere=label.get("global", False))


def _sentence(type: str, reach: str, activities: str, text: str) -> Example:
    """A row of the examples, in which `?` is not known."""
    return Example(
        text,
        lasts=type != "none",
        type=type if type in TYPES else None,
        everywhere=reach == "global" if reach in ("global", "project") else None,
        activities=None if activities == "?" else tuple({*activities.split(",")} - {"-"}),
    )


def _shared_words(pair: Example) -> list[str]:
    words = re.findall(r"[a-z]{4,}|[\u4e00-\u9fff]{2}", pair.text.lower())
    return [word for word in words if terms(word) and word in pair.later.lower()]


def _neighbours(prompts: Sequence[Prompt]) -> Iterator[Example]:
    """Real statements of one project that share words. Hardly any replaces another."""
    said = defaultdict(list)
    for prompt in prompts:
        texts = [one.text for one in real_sentences(prompt) if one.lasts == 1]
        said[prompt.project] += [text for text in texts if length(text) < 30]
    for texts in said.values():
        for text in texts:
            words = set(terms(text))
            others = [other for other in dict.fromkeys(texts) if other != text]
            others.sort(key=lambda other: -len(words.intersection(terms(other))))
            yield from (Example(other, text, relation="keeps") for other in others[:2])


def _likeness(text: str, label: dict) -> float:
    keys = sum(key.lower() in text.lower() for key in label["keys"])
    return keys + len(set(terms(text)) & set(terms(label["text"])))


def _hardness(known: list[Example], negatives: list[Example]) -> np.ndarray:
    """Most real sentences are plainly passing. Those worded like lasting ones teach more."""
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    model = LogisticRegression(C=5).fit(
        words.fit_transform(one.text for one in known), [bool(one.lasts) for one in known]
    )
    chances = model.predict_proba(words.transform(one.text for one in negatives))[:, 1] + 0.03
    return chances / chances.sum()
