"""The terms that keyword search indexes and looks up."""

import re
import threading
import unicodedata
from functools import cache
from itertools import chain
from typing import Any

import opencc
import Stemmer

from .vocabulary import BASE_FORMS, CHINESE, CHINESE_PARTICLES, ENGLISH

# Han, kana and hangul: scripts that are indexed by pairs of characters, not by words.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
LONGEST_WORD = 64
REMEMBERED_WORDS = 30_000

_TOKEN = re.compile(rf"[{UNSPACED}]+|[^\W{UNSPACED}]+(?:['’][a-z]{{1,2}}\b|\+\+|#(?!\w))?")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CHINESE_FUNCTION_WORD = re.compile("|".join(sorted(CHINESE, key=len, reverse=True)))
_SEPARATORS = bytes(mark for mark in range(128) if not chr(mark).isalnum() and mark not in b"_'+#")
_SEPARATORS_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


class _Chunks(dict[bytes, list[str]]):
    """The terms of the words met lately. Most words of a text have been met before."""

    def __missing__(self, chunk: bytes) -> list[str]:
        text = chunk.decode()
        found = _word_terms(text) if chunk.isalnum() else _split(text)
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        if len(chunk) <= LONGEST_WORD:
            self[chunk] = found
        return found


_chunks = _Chunks()


def terms(text: str) -> list[str]:
    """Stems, the parts of identifiers, and Chinese characters alone and in pairs."""
    chunks = text.encode(errors="replace").translate(_SEPARATORS_TO_SPACES).split()
    return list(chain.from_iterable(map(_chunks.__getitem__, chunks)))


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


def is_unspaced(text: str) -> bool:
    """Whether it is written in Chinese, Japanese or Korean, be it among English identifiers."""
    return not text.isascii() and 10 * len(UNSPACED_CHARACTER.findall(text)) > len(text)


def simplified(text: str) -> str:
    """Traditional Chinese in Simplified characters; other text as it is."""
    return str(_converter().convert(text)) if UNSPACED_CHARACTER.search(text) else text


def clear_cache() -> None:
    _chunks.clear()


def _split(chunk: str) -> list[str]:
    found: list[str] = []
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", chunk)):
        found += _pairs(token) if UNSPACED_CHARACTER.match(token) else _word_terms(token)
    return found


def _word_terms(word: str) -> list[str]:
    lowered = word.lower().replace("’", "'")
    whole = lowered.partition("'")[0]
    if lowered in ENGLISH or whole in ENGLISH or len(word) > LONGEST_WORD:
        return []
    words = [whole]
    if not (whole.isalpha() and word[1:].islower()):
        words = [whole.replace("++", "plusplus").replace("#", "sharp").replace("_", "")]
        if word.isascii() and len(parts := _WORD_PART.findall(word.partition("'")[0])) > 1:
            words += [
                part for part in map(str.lower, parts) if len(part) > 1 and part not in ENGLISH
            ]
    return [stem(BASE_FORMS.get(word, word)) for word in words] if words[0] else []


def _pairs(run: str) -> list[str]:
    found: list[str] = []
    for piece in _CHINESE_FUNCTION_WORD.split(simplified(run)):
        found += [character for character in piece if character not in CHINESE_PARTICLES]
        pairs = (piece[at : at + 2] for at in range(len(piece) - 1))
        found += [pair for pair in pairs if not CHINESE_PARTICLES.issuperset(pair)]
    return found


@cache
def _converter() -> Any:
    return opencc.OpenCC("t2s")
