"""A text as the word vectors of an exported model, which the classifier shares."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.external_data_helper import ExternalDataInfo

from ..records import Vector
from .exported import GRAPH_FILE
from .tokenizer import SentencePiece, load_tokenizer

TOKEN_LIMIT = 128
_TABLE = "word_embeddings.weight_"


class Words:
    def __init__(self, folder: Path) -> None:
        graph = onnx.load(folder / GRAPH_FILE, load_external_data=False).graph
        parts = {part.name.partition(_TABLE)[2]: part for part in graph.initializer}
        stored = ExternalDataInfo(parts["quantized"])
        self._table = np.memmap(
            folder / stored.location,
            onnx.helper.tensor_dtype_to_np_dtype(parts["quantized"].data_type),
            mode="r",
            offset=stored.offset or 0,
            shape=tuple(parts["quantized"].dims),
        )
        self._scale = onnx.numpy_helper.to_array(parts["scale"])
        self._zero = onnx.numpy_helper.to_array(parts["zero_point"])
        self._tokenize = load_tokenizer(folder, TOKEN_LIMIT)

    def __call__(self, text: str, later: str | None = None) -> tuple[Vector, NDArray[np.int64]]:
        """Each token's vector and side: 0 in a lone text, 1 and 2 in the texts of a pair."""
        (ids,) = self._tokenize(text, later)["input_ids"]
        sides = np.zeros_like(ids)
        if later is not None:
            sides += 1 + (np.arange(len(ids)) > np.argmax(ids == SentencePiece.END))
        vectors = (self._table[ids].astype(np.float32) - self._zero) * self._scale
        return np.asarray(vectors, np.float32), sides
