"""A text as the word vectors of an exported model, which the classifier shares."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..records import Vector
from .table import WordTable
from .tokenizer import SentencePiece, load_tokenizer

TOKEN_LIMIT = 128


class Words:
    def __init__(self, folder: Path) -> None:
        self._table = WordTable(folder)
        self._tokenize = load_tokenizer(folder, TOKEN_LIMIT)

    def __call__(self, text: str, later: str | None = None) -> tuple[Vector, NDArray[np.int64]]:
        """Each token's vector and side: 0 in a lone text, 1 and 2 in the texts of a pair."""
        (ids,) = self._tokenize(text, later)["input_ids"]
        sides = np.zeros_like(ids)
        if later is not None:
            sides += 1 + (np.arange(len(ids)) > np.argmax(ids == SentencePiece.END))
        vectors = (self._table.codes[ids].astype(np.float32) - self._table.zero) * self._table.scale
        return np.asarray(vectors, np.float32), sides
