"""What a statement claims: its subject, its values and what it refuses."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, pairwise

from ..text.terms import simplified
from . import words
from .tokens import NAME, Token, is_listed, meanings, tokenize

PLAIN = frozenset({"plain"})  # an ordinary word where a value belongs
LONGEST_PLAIN_VALUE = 4

_VERBS = frozenset(words.VERBS.split())
_BEFORE_VALUE = frozenset(words.BEFORE_VALUE.split())
_BEFORE_NUMBER = _BEFORE_VALUE | set(words.BEFORE_NUMBER.split())
_PLACES = frozenset(words.PLACES.split())
_SETTINGS = frozenset({"language", "system", "data-format"})  # kinds that often say where


@dataclass(frozen=True, slots=True)
class Claim:
    order: tuple[str, ...]  # the meanings of what it affirms, as they came
    head: frozenset[str]  # its grammatical subject
    values: frozenset[Token]
    assigned: frozenset[str]  # values that directly follow `is`, `use` or `runs on`
    verbs: frozenset[str]
    refused: frozenset[str]
    reason: frozenset[str]
    switched: bool  # it tells of a change
    from_now: bool
    settled: bool
    additive: bool
    standing: bool

    @property
    def affirmed(self) -> frozenset[str]:
        return frozenset(self.order)

    @property
    def announced(self) -> bool:
        return self.switched or self.from_now

    @property
    def chosen(self) -> frozenset[str]:
        return frozenset(value.meaning for value in self.values)

    @property
    def subject(self) -> frozenset[str]:
        return self.affirmed - self.chosen


def normalized(text: str) -> str:
    text = simplified(unicodedata.normalize("NFKC", text)).replace("’", "'")
    return " ".join(text.split()).rstrip(".。! ")


@lru_cache(maxsize=4096)
def parse(text: str) -> Claim:
    main, reason = _cut_reason(normalized(text))
    affirmed, refused = _by_polarity(words.ASIDE.sub("", main))
    switched = bool(words.SWITCHED.search(main))
    remarks = _remarks(affirmed)
    clauses = [_tokens(clause, switched) for clause in affirmed if clause not in remarks]
    values = [value for tokens in clauses for value in _values(tokens)]
    if clauses and all(value.kinds == NAME for value in values):
        values += _plain_value(clauses[-1], switched)
    return Claim(
        order=tuple(token.meaning for tokens in clauses for token in tokens if token.meaning),
        head=frozenset(
            token.meaning for tokens in clauses for token in tokens[: _verb_place(tokens)]
        )
        - {""},
        values=frozenset(replace(value, said="") for value in values),
        assigned=frozenset(meaning for tokens in clauses for meaning in _assigned(tokens)),
        verbs=frozenset(meaning for tokens in clauses for meaning in _main_verbs(tokens)),
        refused=_meanings_in(refused) - _spent(switched),
        reason=_meanings_in([reason, *remarks]),
        switched=switched,
        from_now=bool(words.FROM_NOW.search(main)),
        settled=bool(words.SETTLED.search(main)),
        additive=bool(words.ADDITIVE.search(main)),
        standing=bool(words.STANDING.search(main)),
    )


def _spent(switched: bool) -> frozenset[str]:
    return meanings(words.CHANGE_VERBS) if switched else frozenset()


def _tokens(clause: str, switched: bool) -> list[Token]:
    spent = _spent(switched)
    return [Token(token.said) if token.meaning in spent else token for token in tokenize(clause)]


def _meanings_in(texts: list[str]) -> frozenset[str]:
    return frozenset(token.meaning for text in texts for token in tokenize(f"of {text}")) - {""}


def _cut_reason(text: str) -> tuple[str, str]:
    found = words.REASON.search(text, 6)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def _by_polarity(text: str) -> tuple[list[str], list[str]]:
    """The clauses that affirm, and those that refuse."""
    refused = []
    for pattern, rewritten in words.INVERSIONS:
        text = pattern.sub(rewritten, text)
    for pattern in words.GIVEN_UP:
        if found := pattern.search(text):
            refused.append(found["old"])
            kept = found.groupdict().get("kept", " ")
            text = text[: found.start()] + kept + text[found.end() :]
    clauses = words.CLAUSE_BREAK.sub("\n", text).split("\n")
    refused += [clause for clause in clauses if words.REFUSAL.search(clause)]
    return [clause for clause in clauses if not words.REFUSAL.search(clause)], refused


def _remarks(clauses: list[str]) -> list[str]:
    remarks = [clause for clause in clauses if words.COMMENTARY.search(clause)]
    others = (clause for clause in clauses if clause not in remarks)
    return remarks if remarks and any(_values(tokenize(clause)) for clause in others) else []


def _verb_place(tokens: list[Token]) -> int:
    """Where the subject ends. In `we moved the docs to X` that is at `to`."""
    said = [token.said for token in tokens]
    targets = (at for at, word in enumerate(said) if word in ("to", "into"))
    moves = (at for at in targets if words.MOVED.search(" ".join(said[:at])))
    return next(chain(moves, (at for at, word in enumerate(said) if word in _VERBS)), 0)


def _values(tokens: list[Token]) -> list[Token]:
    """What is chosen. Names and numbers that only say what it is chosen for are left out."""
    verb = _verb_place(tokens)
    found: list[Token] = []
    for at, token in enumerate(tokens):
        if (
            token.kinds
            and at >= verb
            and not _is_label(tokens, at)
            and not _is_place(tokens, at, found)
        ):
            found.append(token)
    return found


def _is_label(tokens: list[Token], at: int) -> bool:
    """The 2 of `shard 2`, the B of `plan B`."""
    token = tokens[at]
    if token.kinds == NAME:
        return len(token.said) == 1
    if token.kinds != {"number"} or " " in token.said:
        return False
    counts = any(after.meaning and after.said.endswith("s") for after in tokens[at + 1 : at + 2])
    previous = next((each for each in tokens[:at][::-1] if each.said != "now"), Token(""))
    return not (
        previous.said in _BEFORE_NUMBER
        or is_listed(previous.kinds)
        or (counts and not previous.meaning)
    )


def _is_place(tokens: list[Token], at: int, values_before: list[Token]) -> bool:
    """The Go of `tabs in Go files`, the Acme of `the contact for Acme`."""
    token = tokens[at]
    if not (token.kinds == NAME or is_listed(token.kinds)):
        return False
    lead = [
        before.said for before in tokens[:at] if before.said not in ("the", "our", "your", "all")
    ]
    preposition = lead[-1] if lead else ""
    if preposition == "for" or (preposition in ("in", "on") and (values_before or len(lead) == 1)):
        return True
    if token.kinds.isdisjoint(_SETTINGS):
        return False
    if any(after.meaning in meanings(words.CONTAINERS) for after in tokens[at + 1 : at + 2]):
        return True
    is_written_in = any(before.meaning in meanings("write implement build") for before in tokens)
    return preposition in ("in", "on") and "data-format" not in token.kinds and not is_written_in


def _plain_value(tokens: list[Token], switched: bool) -> list[Token]:
    """The `master` of `the default branch is master`."""
    leads = _BEFORE_VALUE | {"with", "to"} if switched else _BEFORE_VALUE | {"with"}
    start = max((at for at, token in enumerate(tokens) if token.said in leads), default=None)
    if start is None:
        return []
    value = []
    for token in tokens[start + 1 :]:
        if token.said in ("for", "in", "on", "to", "as", "when", "做", "作为", "来"):
            if tokens[start].said in ("is", "are", "be"):
                return []  # `there is a typo in the title`
            break
        if token.meaning:
            value.append(token)
    describes = any(re.search(r"(ed|ing|ble|ly)$", token.said) or token.kinds for token in value)
    if describes or len(value) > LONGEST_PLAIN_VALUE:
        return []
    return [replace(token, kinds=PLAIN) for token in value]


def _assigned(tokens: list[Token]) -> list[str]:
    said = ["", "", *(token.said for token in tokens)]
    return [
        token.meaning
        for at, token in enumerate(tokens)
        if said[at + 1] in _BEFORE_VALUE or said[at] in _PLACES
    ]


def _main_verbs(tokens: list[Token]) -> list[str]:
    """The `track` of `we track` and of `are tracked`."""
    spoken = [token for token in tokens if token.said not in ("now", "always", "all")]
    return [
        token.meaning
        for before, token in pairwise(spoken)
        if before.said == "we"
        or (before.said in ("is", "are", "be") and _is_participle(token.said))
    ]


def _is_participle(word: str) -> bool:
    return word.endswith("ed") or word in words.IRREGULAR_PARTICIPLES
