"""Text to the token ids that an exported model takes."""

from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from . import unigram

TOKENIZER_FILE = "tokenizer.json"

Inputs = dict[str, NDArray[np.int64]]


class Tokenizer(Protocol):
    def __call__(self, text: str, pair: str | None = None) -> Inputs: ...


def load_tokenizer(folder: Path, limit: int) -> Tokenizer:
    if (folder / unigram.MODEL_FILE).exists():
        return SentencePiece(folder, limit)
    return General(folder / TOKENIZER_FILE, limit)


class SentencePiece:
    """XLM-RoBERTa's ids from its own sentencepiece file, in a fraction of the memory."""

    START, END, UNKNOWN = 0, 2, 3

    def __init__(self, folder: Path, limit: int) -> None:
        self._pieces, self._limit = unigram.Unigram(folder), limit

    def __call__(self, text: str, pair: str | None = None) -> Inputs:
        ids = [self.START, *self._ids(text)]
        if pair is not None:
            ids = [*ids[: self._limit // 2], self.END, self.END, *self._ids(pair)]
        return _inputs([*ids[: self._limit - 1], self.END])

    def _ids(self, text: str) -> list[int]:
        return [piece + 1 if piece else self.UNKNOWN for piece in self._pieces(text, self._limit)]


class General:
    def __init__(self, file: Path, limit: int) -> None:
        import tokenizers  # the default models do without it

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))
        self._tokenizer.enable_truncation(limit)
        self._tokenizer.no_padding()

    def __call__(self, text: str, pair: str | None = None) -> Inputs:
        encoding = self._tokenizer.encode(text, pair)
        return _inputs(encoding.ids, encoding.type_ids)


def _inputs(ids: list[int], type_ids: list[int] | None = None) -> Inputs:
    return {
        "input_ids": np.array([ids], np.int64),
        "token_type_ids": np.array([type_ids or [0] * len(ids)], np.int64),
    }
