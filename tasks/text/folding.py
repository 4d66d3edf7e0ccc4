"""A text without the differences that a reader does not see as differences."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from .terms import UNSPACED

# Emphasis, all but the first of several spaces, and a line break within Chinese or Japanese.
_PASSED_OVER = re.compile(rf"\*\*|`|\s(?<=\s\s)|\s(?<=[{UNSPACED}]\s)(?=\s*[{UNSPACED}])")
_OTHER_SPACE = re.compile(r"[^\S ]")


def fold(text: str) -> str:
    """In one letter case, one Unicode form and one kind of space, with no Markdown emphasis."""
    return _OTHER_SPACE.sub(" ", _PASSED_OVER.sub("", _letters(text)))


def origins(text: str) -> NDArray[np.intp]:
    """For each character of `fold(text)`, where in the text it comes from."""
    places = np.repeat(np.arange(len(text)), [len(_letters(character)) for character in text])
    kept = np.ones(len(places), bool)
    for match in _PASSED_OVER.finditer(_letters(text)):
        kept[match.start() : match.end()] = False
    return places[kept]


def is_inside_a_letter(folded: str, at: int) -> bool:
    """Folding takes accented letters and Korean syllables apart."""
    following = folded[at : at + 1]
    return bool(following and unicodedata.combining(following)) or "\u1160" <= following <= "\u11ff"


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKD", text.replace("İ", "i").replace("’", "'")).casefold()
