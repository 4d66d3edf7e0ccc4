"""The examples that the classifier is shown: written, real and composed."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmarks.memories import material
from benchmarks.memories.composed import composed_pairs, composed_sentences
from benchmarks.memories.labelled import Prompt
from benchmarks.memories.material import Example, Group, is_left_out, real_sentences
from benchmarks.memories.written import EXAMPLES, rows
from claude_mem.tasks.text.prose import is_chinese, length, shortened
from claude_mem.tasks.text.terms import terms

# For each pass.
REAL_NEGATIVES = 1200
COMPOSED_SENTENCES = 800
COMPOSED_PAIRS = 2500
SIDES_OF_PAIRS = 700
BURIED_RULES = 200
INTRODUCED = 300
POINTING = 150
NUMBERED_PAIRS = 200
REAL_PAIRS = 200
MISMATCHED_PAIRS = 500
UNRELATED_PAIRS = 400
WRITTEN_SENTENCES, WRITTEN_PAIRS, GRADED = 0.35, 0.6, 0.6  # of them all
PADDED = 0.1  # of the statements in pairs
FIRST_TRIES = ("first_tries.tsv", "choices.tsv")  # what a new user tries is in every pass

# Openings that change nothing, and those that ask for something to be kept.
REMARKING = {
    True: ["FYI {}", "Important: {}", "Heads up, {}", "Note: {}", "By the way, {}", "Also, {}"],
    False: ["注意：{}", "对了，{}", "提醒一下，{}", "重要：{}"],
}
REMINDING = {
    True: ["Remember that {}", "remember {}", "Please remember: {}", "Can you remember that {}?"],
    False: ["记住{}", "记住，{}", "請記住：{}", "帮我记一下，{}"],
}

NAMED = r"(?<= )the [a-z]+\b"
POINTERS = ["this", "this", "that", "the other", "the second"]
POINTED_AT = ["one", "file", "thing", "option", "script", "approach", "function", "command"]


class Course:
    def __init__(self, prompts: Sequence[Prompt], share: float = 1.0) -> None:
        """`share` of the written examples is used, to see what more of them would bring."""
        self._random = random.Random(0)
        self._sentences, self._analogues, self._pairs, self._groups = (
            self._some(examples, share)
            for examples in (
                [one for one in material.written_sentences() if not is_left_out(one)],
                list(material.analogues({prompt.project for prompt in prompts})),
                list(material.written_pairs()),
                material.written_groups(),
            )
        )
        self._first_tries = [
            material.sentence(*row) for name in FIRST_TRIES for row in rows(EXAMPLES / name)
        ]
        real = {one.text.lower(): one for prompt in prompts for one in real_sentences(prompt)}
        self._graded = [one for one in real.values() if one.lasts]
        self._positives = [one for one in real.values() if one.lasts > 0.5]
        self._negatives = [one for one in real.values() if not one.lasts]
        self._neighbours = list(_neighbours(prompts))
        self._paddings = [frame for (frame,) in rows(EXAMPLES / "paddings.txt")]

    def one_pass(self) -> list[Example]:
        pairs = [
            *(pair for group in self._groups for pair in self._drawn_from(group)),
            *map(self._turned, self._some(self._pairs, WRITTEN_PAIRS)),
            *(
                Example(earlier, later, relation=relation)
                for relation, earlier, later in composed_pairs(self._random, COMPOSED_PAIRS)
            ),
        ]
        examples = [
            *self._some(self._sentences + self._analogues, WRITTEN_SENTENCES),
            *self._first_tries,
            *self._some(self._graded, GRADED),
            *self._positives,  # again, as they are few
            *self._random.sample(self._negatives, REAL_NEGATIVES),
            *(
                material.sentence(type, "-" if type == "none" else "project", activity or "?", text)
                for type, activity, text in composed_sentences(self._random, COMPOSED_SENTENCES)
            ),
            *self._sides(),
            *self._buried(),
            *self._introduced(),
            *self._pointing(),
            *self._mismatched(),
            *self._unrelated(),
            *self._numbered(),
            *self._with_another_subject(),
            *self._random.sample(self._neighbours, min(REAL_PAIRS, len(self._neighbours))),
            *map(self._padded, pairs),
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

    def _some(self, examples: list, share: float) -> list:
        return self._random.sample(examples, round(share * len(examples)))

    def _drawn_from(self, group: Group) -> Iterator[Example]:
        pick, shuffled = self._random.choice, lambda pair: self._random.sample(pair, 2)
        old, new, beside = group[:2], group[2:4], group[4:]
        yield Example(pick(old), group.change, relation="replaces")
        yield Example(*shuffled([pick(old), group.new]), relation="replaces")
        for other in beside:
            words = set(terms(other))
            nearest = max([*shuffled(old), *new], key=lambda one: len(words & set(terms(one))))
            pair = [pick([nearest, *old]), other]
            yield Example(*pick([pair, shuffled(pair)]), relation="both")
        if self._random.random() < 0.8:
            yield Example(*shuffled(pick([old, old, new])), relation="repeats")
        else:
            yield Example(pick(beside), pick(new), relation="both")

    def _padded(self, pair: Example) -> Example:
        """A preamble or an empty reason changes nothing."""

        def padded(text: str) -> str:
            if not text.isascii() or self._random.random() >= PADDED:
                return text
            return self._random.choice(self._paddings).format(_as_clause(text))

        return replace(pair, text=padded(pair.text), later=padded(pair.later))

    def _sides(self) -> Iterator[Example]:
        """A change is found only if both of its statements are kept."""
        changes = [(one.text, one.later) for one in self._pairs if one.relation == "replaces"]
        for texts in self._random.choices(changes + self._groups, k=SIDES_OF_PAIRS):
            yield Example(self._random.choice(texts[:4]), lasts=True, alone=True)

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
            yield replace(one, text=opening.format(_as_clause(one.text)))

    def _pointing(self) -> Iterator[Example]:
        """A rule reads alone until it names its subject by pointing."""
        rules = [one for one in self._sentences if one.lasts and re.search(NAMED, one.text)]
        for one in self._random.choices(rules, k=POINTING):
            thing = f"{self._random.choice(POINTERS)} {self._random.choice(POINTED_AT)}"
            yield replace(one, alone=True)
            yield replace(one, text=re.sub(NAMED, thing, one.text, count=1), alone=False)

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
        for one in self._random.sample(self._sentences + self._first_tries, NUMBERED_PAIRS):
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


def _as_clause(text: str) -> str:
    return re.sub(r"^[A-Z](?=[a-z])", lambda first: first[0].lower(), text).rstrip(".。")


def _shared_words(pair: Example) -> list[str]:
    words = re.findall(r"[a-z]{4,}|[\u4e00-\u9fff]{2}", pair.text.lower())
    return [word for word in words if terms(word) and word in pair.later.lower()]


def _neighbours(prompts: Sequence[Prompt]) -> Iterator[Example]:
    """Real statements of one project that share words. Hardly any replaces another."""
    said = defaultdict(list)
    for prompt in prompts:
        texts = [one.text for one in real_sentences(prompt) if one.lasts > 0.8]
        said[prompt.project] += [text for text in texts if length(text) < 30]
    for texts in said.values():
        for text in texts:
            words = set(terms(text))
            others = [other for other in dict.fromkeys(texts) if other != text]
            others.sort(key=lambda other: -len(words.intersection(terms(other))))
            yield from (Example(other, text, relation="keeps") for other in others[:2])
