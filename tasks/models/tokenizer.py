"""Text to the token ids that an exported model takes."""

from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

import numpy as np
import sentencepiece
import tokenizers
from numpy.typing import NDArray

SENTENCEPIECE_FILE = "sentencepiece.model"
TOKENIZER_FILE = "tokenizer.json"

Inputs = dict[str, NDArray[np.int64]]

# The default embedder and reranker share one.
_vocabularies = WeakValueDictionary[int, sentencepiece.SentencePieceProcessor]()


class Tokenizer(Protocol):
    def __call__(self, text: str, pair: str | None = None) -> Inputs: ...


def load_tokenizer(folder: Path, limit: int) -> Tokenizer:
    if (folder / SENTENCEPIECE_FILE).exists():
        return SentencePiece(folder / SENTENCEPIECE_FILE, limit)
    return General(folder / TOKENIZER_FILE, limit)


class SentencePiece:
    """XLM-RoBERTa's ids from its own sentencepiece file, in a fraction of the memory."""

    START, END, UNKNOWN = 0, 2, 3

    def __init__(self, file: Path, limit: int) -> None:
        model = file.read_bytes()
        key = hash(model)
        self._pieces = _vocabularies.get(key) or _vocabularies.setdefault(
            key, sentencepiece.SentencePieceProcessor(model_proto=model)
        )
        self._limit = limit

    def __call__(self, text: str, pair: str | None = None) -> Inputs:
        ids = [self.START, *self._ids(text)]
        if pair is not None:
            ids = [*ids[: self._limit // 2], self.END, self.END, *self._ids(pair)]
        return _inputs([*ids[: self._limit - 1], self.END])

    def _ids(self, text: str) -> list[int]:
        return [piece + 1 if piece else self.UNKNOWN for piece in self._pieces.encode(text)]


class General:
    def __init__(self, file: Path, limit: int) -> None:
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
