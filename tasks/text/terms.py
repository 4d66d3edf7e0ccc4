"""The terms that keyword search indexes and looks up."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import opencc
import Stemmer

from claude_mem.tasks.text.function_words import CHINESE, CHINESE_PARTICLES, ENGLISH

# Han, kana and hangul: scripts that are indexed by pairs of characters, not by words.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
LONGEST_WORD = 64

_TOKEN = re.compile(rf"[{UNSPACED}]+|[^\W{UNSPACED}]+(?:['’][a-z]{{1,2}}\b|\+\+|#(?!\w))?")
_WORD_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CHINESE_FUNCTION_WORD = re.compile("|".join(sorted(CHINESE, key=len, reverse=True)))
_stemmer = Stemmer.Stemmer("english")
_stemmer_lock = threading.Lock()


def terms(text: str) -> list[str]:
    """Stems, the parts of identifiers, and Chinese characters alone and in pairs."""
    if text.isascii():
        return list(chain.from_iterable(map(_ascii_terms, text.split())))
    return list(chain.from_iterable(map(_terms, text.split())))


def simplified(text: str) -> str:
    """Traditional Chinese in Simplified characters; other text as it is."""
    return str(_converter().convert(text)) if UNSPACED_CHARACTER.search(text) else text


def clear_cache() -> None:
    _ascii_terms.cache_clear()


def _terms(chunk: str) -> tuple[str, ...]:
    return _ascii_terms(chunk) if chunk.isascii() else _split(unicodedata.normalize("NFKC", chunk))


def _split(chunk: str) -> tuple[str, ...]:
    return tuple(
        term
        for token in _TOKEN.findall(chunk)
        for term in (_pairs(token) if UNSPACED_CHARACTER.match(token) else _word_terms(token))
    )


_ascii_terms = lru_cache(maxsize=30_000)(_split)


def _word_terms(word: str) -> list[str]:
    lowered = word.lower().replace("’", "'")
    if lowered in ENGLISH or lowered.partition("'")[0] in ENGLISH or len(word) > LONGEST_WORD:
        return []
    parts = [part.lower() for part in _WORD_PART.findall(word)] if word.isascii() else []
    whole = lowered.partition("'")[0].replace("++", "plusplus").replace("#", "sharp")
    words = [whole.replace("_", "")]
    if len(parts) > 1 and "'" not in word:
        words += [part for part in parts if len(part) > 1 and part not in ENGLISH]
    with _stemmer_lock:
        return [stem for stem in _stemmer.stemWords(words) if stem]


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
