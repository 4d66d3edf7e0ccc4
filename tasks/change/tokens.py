"""English and Chinese text as one vocabulary of words and typed values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ..text.terms import UNSPACED, UNSPACED_CHARACTER, stem, terms
from ..text.vocabulary import CHINESE_PARTICLES
from . import words

LONGEST_PHRASE = 5
NAME = frozenset({"name"})

_PIECE = re.compile(
    rf"""(?<![^\W{UNSPACED}])['"`‘“「](?P<quoted>[^\s'"`’”」]+?)[.,]?['"`’”」]"""
    rf"|[{UNSPACED}%]|\d+(?:[.:,]\d+)*(?=(?:ms|[smhd]|[kmgKMG][bB]|px|[ap]m)?(?![\w-])|[{UNSPACED}])"
    rf"|[./~@#]*[^\W{UNSPACED}]+(?:[-./:'@]+[^\W{UNSPACED}]+)*(?:\+\+|#|/)?"
)
_SHAPES = {
    "prefix": re.compile(r"[a-z]+_"),
    "suffix": re.compile(r"_[a-z]+"),
    "region": re.compile(r"[a-z]{2}-[a-z]+-?\d"),
    "number": re.compile(r"\d+([.:,]\d+)*"),
}
_NUMBERS = {word: line.split("=")[0] for line in words.NUMBERS.split() for word in line.split("=")}
_AFFIXES = frozenset({"prefix", "suffix"})
_IDENTIFIER = re.compile(r"[\d_./@#:A-Z]")
_KIND_LINE = re.compile(r"(\S+) \((.*)\): (.*)")


@dataclass(frozen=True, slots=True)
class Token:
    said: str  # as written, in lower case
    meaning: str = ""  # empty for a word that carries none
    kinds: frozenset[str] = frozenset()  # empty unless it could be a value


def tokenize(text: str) -> list[Token]:
    pieces = list(_pieces(text))
    tokens, at = [], 0
    while at < len(pieces):
        token, length = _amount(pieces, at) or _phrase(pieces, at) or (_word(pieces, at), 1)
        tokens.append(token)
        at += length
    return tokens


@cache
def meanings(listed: str) -> frozenset[str]:
    """What the words of a word list come to."""
    return frozenset(token.meaning for word in listed.split() for token in tokenize(word)) - {""}


def implied_by(kinds: frozenset[str]) -> frozenset[str]:
    """Words that go without saying beside a value: `database` beside MySQL."""
    if kinds == {"number"}:
        return meanings("version limit")
    if kinds & _AFFIXES:
        return meanings("name code write start" if "prefix" in kinds else "name code write end")
    listed = kinds & _kinds().keys()
    return frozenset().union(*(meanings(f"write {_kinds()[kind][0]}") for kind in listed))


def is_listed(kinds: frozenset[str]) -> bool:
    return not kinds.isdisjoint(_kinds())


def _pieces(text: str) -> Iterator[str]:
    for match in _PIECE.finditer(text):
        piece = match[0]
        if match["quoted"]:
            yield f"'{match['quoted']}"
        elif re.fullmatch(r"[A-Za-z]+(-[a-z]+)+", piece):
            yield from piece.split("-")
        else:
            yield piece


def _stem(piece: str) -> str:
    """Irregular forms stay apart: "gave" tells of a change, and "give" does not."""
    word = piece.lstrip("'").lower()
    return stem(word) if word.isascii() and word.isalpha() and terms(word) else word


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(map(_stem, _pieces(phrase.replace("+", " ") if "++" not in phrase else phrase)))


def _amount(pieces: list[str], at: int) -> tuple[Token, int] | None:
    """A number, with its unit if one follows."""
    said = pieces[at].lower()
    number = "1" if said in words.ONE_PERIOD else _NUMBERS.get(said, said)
    if not _SHAPES["number"].fullmatch(number):
        return None
    for length in (2, 1):
        following = tuple(map(_stem, pieces[at + 1 : at + 1 + length]))
        unit, kind = _units().get(following, ("", "")) if len(following) == length else ("", "")
        if kind == "duration" or (kind and said not in words.ONE_PERIOD):
            meaning = number + unit * (kind != "number")
            return Token(f"{said} {unit}", meaning, frozenset({kind})), 1 + length
    if UNSPACED_CHARACTER.match(said) or said in words.ONE_PERIOD:
        return None
    return Token(said, number, frozenset({"clock" if ":" in said else "number"})), 1


def _phrase(pieces: list[str], at: int) -> tuple[Token, int] | None:
    """The longest listed word or phrase that starts here."""
    stems = tuple(map(_stem, pieces[at : at + LONGEST_PHRASE]))
    for length in range(len(stems), 0, -1):
        entry, needs_capital = _vocabulary().get(stems[:length], (None, False))
        if needs_capital and not (at > 0 and pieces[at].lstrip("'")[0].isupper()):
            entry = ("", frozenset()) if stems[0] in words.LIGHT.split() else None
        if entry:
            return Token("".join(pieces[at : at + length]).lower(), *entry), length
    return None


def _word(pieces: list[str], at: int) -> Token:
    piece = pieces[at]
    said = piece.lstrip("'").lower()
    if UNSPACED_CHARACTER.fullmatch(piece):
        return Token(said, "" if piece in CHINESE_PARTICLES else piece)
    for kind, shape in _SHAPES.items():
        if shape.fullmatch(said):
            return Token(said, said, frozenset({kind}))
    is_label = at > 0 and len(piece) == 1 and piece != "I" and piece.isupper()
    if piece.startswith("'") or is_label:
        return Token(said, _stem(said), NAME)
    if not terms(said):
        return Token(said)
    is_name = _IDENTIFIER.search(piece, 0 if at else 1)
    return Token(said, _stem(said.removesuffix("'s")), NAME if is_name else frozenset())


def _lines(name: str) -> list[str]:
    lines = files("claude_mem.tasks.change").joinpath(name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def _kinds() -> dict[str, tuple[str, str]]:
    matches = filter(None, map(_KIND_LINE.fullmatch, _lines("kinds.txt")))
    return {match[1]: (match[2], match[3]) for match in matches}


@cache
def _units() -> dict[tuple[str, ...], tuple[str, str]]:
    return {
        _key(spelling): (unit.split("=")[0], kind)
        for kind, units in words.UNITS.items()
        for unit in units.split()
        for spelling in unit.split("=")
    }


@cache
def _vocabulary() -> dict[tuple[str, ...], tuple[tuple[str, frozenset[str]], bool]]:
    """For each phrase, its meaning and kinds, and whether it must start with a capital."""
    plain: frozenset[str] = frozenset()
    found = {_key(word): ((_stem(word), plain), False) for word in words.CHANGE_VERBS.split()}
    found |= {_key(word): (("", plain), False) for word in words.LIGHT.split()}
    for line in _lines("synonyms.txt"):
        meaning = " ".join(_key(line.split()[0]))
        found |= {_key(word): ((meaning, plain), False) for word in line.split()}
    kinds_of: dict[str, frozenset[str]] = {}
    for kind, (_, values) in _kinds().items():
        for value in values.split():
            kinds_of[value] = kinds_of.get(value, plain) | {kind}
    for value, kinds in kinds_of.items():
        spellings = value.split("=")
        for spelling in spellings:
            found[_key(spelling)] = ((spellings[0].lower(), kinds), spelling[0].isupper())
    return found
