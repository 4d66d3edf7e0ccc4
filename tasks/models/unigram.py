"""sentencepiece's way to cut a text, from a table that is mapped from disk.

The library builds a trie at each start, which for a multilingual vocabulary takes a third of the
daemon's start and 35 MB. Here a piece is looked up by a 64-bit hash of its characters.
"""

import math
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sentencepiece import SentencePieceNormalizer

MODEL_FILE = "sentencepiece.model"
RULES_FILE = "normalizer.model"
TABLE_FILE = "pieces.npy"

UNKNOWN = 0
LONGEST_PIECE = 16
_UNKNOWN_SCORE = -1000.0  # below that of any piece
_WORD_START = "▁"  # no piece holds it but as its first character
_FACTORS = np.cumprod(np.full(LONGEST_PIECE, 0x9E3779B97F4A7C15, np.uint64))


def write_table(folder: Path) -> None:
    schema = import_module("sentencepiece.sentencepiece_model_pb2")  # brings protobuf with it
    model = schema.ModelProto.FromString((folder / MODEL_FILE).read_bytes())
    ids = [id for id, one in enumerate(model.pieces) if one.type == one.NORMAL]
    pieces = np.array([model.pieces[id].piece for id in ids], f"<U{LONGEST_PIECE}")
    keys = pieces.view("<u4").reshape(len(ids), -1) @ _FACTORS
    scores = np.array([model.pieces[id].score for id in ids])
    table = np.stack([keys, np.array(ids, np.uint64), scores.view(np.uint64)])
    np.save(folder / TABLE_FILE, np.ascontiguousarray(table[:, np.argsort(keys)]))
    del model.pieces[:]
    (folder / RULES_FILE).write_bytes(model.SerializeToString())


class Unigram:
    def __init__(self, folder: Path) -> None:
        self._keys, self._ids, scores = np.asarray(np.load(folder / TABLE_FILE, mmap_mode="r"))
        self._scores = scores.view(np.float64)
        self._normalizer = SentencePieceNormalizer(
            model_proto=(folder / RULES_FILE).read_bytes(),
            add_dummy_prefix=True,
            escape_whitespaces=True,
            remove_extra_whitespaces=True,
        )

    def __call__(self, text: str, limit: int) -> list[int]:
        """The ids of the likeliest pieces, up to the limit."""
        text = self._normalizer.normalize(text)[: limit * LONGEST_PIECE]
        best = [0.0] + [-math.inf] * len(text)
        last = [(0, UNKNOWN)] * len(best)  # of the best way to each place: its last piece
        for start, end, id, score in zip(
            *(one.tolist() for one in self._pieces(text)), strict=True
        ):
            if (total := best[start] + score) > best[end]:
                best[end], last[end] = total, (start, id)
        ids: list[int] = []
        place = len(text)
        while place:
            place, id = last[place]
            if id != UNKNOWN or ids[-1:] != [UNKNOWN]:
                ids.append(id)
        return ids[::-1][:limit]

    def _pieces(self, text: str) -> tuple[NDArray[np.generic], ...]:
        """The start, end, id and score of each piece that is in the text, by their starts."""
        padded = text.replace("\0", "\U0010ffff") + _WORD_START * LONGEST_PIECE
        codes = np.frombuffer(padded.encode("utf-32-le"), "<u4")
        windows = sliding_window_view(codes, LONGEST_PIECE)[:-1]
        in_word = windows != ord(_WORD_START)
        in_word[:, 0] = True
        starts, more = np.nonzero(np.logical_and.accumulate(in_word, axis=1))
        keys = np.cumsum(windows * _FACTORS, axis=1)[starts, more]
        rows = np.searchsorted(self._keys[:-1], keys)
        known = self._keys[rows] == keys
        kept = known | (more == 0)  # a character that is no piece stands for itself
        starts, more, rows, known = starts[kept], more[kept], rows[kept], known[kept]
        ids = np.where(known, self._ids[rows], UNKNOWN)
        return starts, starts + more + 1, ids, np.where(known, self._scores[rows], _UNKNOWN_SCORE)
