"""Cosines between a query and a table's vectors.

The first EXACT vectors are held whole, and of the rest only the sign bits. Counting the bits that
differ from the query's picks WEIGHED of those; weighing their bits by the query's own values
picks RESCORED, which are read from the database and scored exactly.
"""

import numpy as np
from numpy.typing import NDArray

from ...tasks.records import Vector
from ..store import embeddings
from ..store.database import Connection
from .buffer import Buffer

EXACT = 8192
WEIGHED, RESCORED = 4000, 200
QUERY_CENTRING = 0.8
BARRED = 2**16 - 1  # farther than any distance
HUB_WEIGHT = 0.3
USUAL_SPREAD = 0.05

Rows = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Vectors:
    """A vector has a slot, in the order of arrival, and belongs to a row of the table."""

    def __init__(self) -> None:
        self.row_of, self.seq_of = Buffer(np.int64), Buffer(np.int64)  # by slot
        self.slot_of = Buffer(np.int32)  # by row; -1 until it is embedded
        self.whole = Buffer(np.float32)
        self.sign_words: list[Buffer] = []  # 64 dimensions each, for the slots past EXACT
        self._typical: tuple[Vector, Vector] | None = None
        self.last_seq = 0

    def add(self, rows: Rows, seqs: Rows, vectors: Vector) -> None:
        self.slot_of.values[rows] = np.arange(len(rows)) + len(self.row_of)
        self.row_of.extend(rows)
        self.seq_of.extend(seqs)
        self.last_seq = max(self.last_seq, int(seqs.max()))
        room = EXACT - len(self.whole)
        if room:
            self.whole.extend(vectors[:room])
            self._typical = None
        if len(vectors) > room:
            # Embeddings all lean one way, which would waste the bits.
            words = _pack(vectors[room:] > self.typical()[0]).T
            self.sign_words = self.sign_words or [Buffer(np.uint64) for _ in words]
            for column, word in zip(self.sign_words, words, strict=True):
                column.extend(word)

    def typical(self) -> tuple[Vector, Vector]:
        """The mean of the whole vectors, and how near each of them is to it."""
        if self._typical is None:
            mean = self.whole.values.mean(axis=0)
            self._typical = mean, self.whole.values @ mean
        return self._typical


class Cosines:
    """Two figures for a row: its cosine to the query, and to the table's mean."""

    def __init__(self, db: Connection, vectors: Vectors, query: Vector) -> None:
        self._db, self._vectors, self._query = db, vectors, query
        mean, typicality = vectors.typical()
        self._probes = np.stack([query, mean])
        self._exact: Vector = np.stack([vectors.whole.values @ query, typicality], axis=1)
        self._rescored: dict[int, list[float]] = {}

    def of(self, rows: Rows) -> Vector:
        """0 for a row that has no vector yet."""
        return self.with_z_scores(rows)[0]

    def with_z_scores(self, rows: Rows) -> tuple[Vector, Vector]:
        """What is near to everything says little by being near to the query, and is marked down."""
        figures = self._at(self._vectors.slot_of.values[rows])
        count = len(self._exact)  # a few vectors say little about the mean or the spread
        mix = np.array([1, -HUB_WEIGHT * count / (count + 50)], np.float32)
        usual = self._exact @ mix
        spread = np.sqrt((usual.var() * count + 10 * USUAL_SPREAD**2) / (count + 10))
        return np.nan_to_num(figures[:, 0]), np.nan_to_num((figures @ mix - usual.mean()) / spread)

    def best(self, count: int, allowed: Mask | None) -> Rows:
        row_of = self._vectors.row_of.values
        slots = np.arange(len(self._exact))
        if allowed is not None:
            slots = slots[allowed[row_of[: len(slots)]]]
        slots = slots[largest(self._exact[slots, 0], count)]
        if self._vectors.sign_words:
            slots = np.concatenate([slots, EXACT + self._nearest_by_sign(allowed)])
            slots = slots[largest(np.nan_to_num(self._at(slots)[:, 0]), count)]
        rows: Rows = row_of[slots]
        return rows

    def _at(self, slots: NDArray[np.integer]) -> Vector:
        figures: Vector = self._exact[slots.clip(0, len(self._exact) - 1)]
        figures[slots < 0] = np.nan
        if (on_disk := slots >= EXACT).any():
            seqs = self._vectors.seq_of.values[slots[on_disk]].tolist()
            if blobs := embeddings.vectors_at(
                self._db, [s for s in seqs if s not in self._rescored]
            ):
                found = embeddings.decode_vectors(list(blobs.values())) @ self._probes.T
                self._rescored.update(zip(blobs, found.tolist(), strict=True))
            figures[on_disk] = [self._rescored.get(seq, (np.nan, np.nan)) for seq in seqs]
        return figures

    def _nearest_by_sign(self, allowed: Mask | None) -> Rows:
        vectors = self._vectors
        leaning = self._query - QUERY_CENTRING * vectors.typical()[0]
        (query_words,) = _pack(leaning[None] > 0)
        distances = np.zeros(len(vectors.sign_words[0]), np.uint16)
        for start in range(0, len(distances), step := 32_768):  # pieces that stay in the cache
            piece = distances[start : start + step]
            for column, word in zip(vectors.sign_words, query_words, strict=True):
                piece += np.bitwise_count(column.values[start : start + step] ^ word)
        if allowed is not None:
            barred = vectors.slot_of.values[~allowed] - EXACT
            distances[barred[barred >= 0]] = BARRED
        # A sample tells the distance within which about WEIGHED of them lie.
        stride = max(1, len(distances) // 20_000)
        sample = distances[::stride]
        nth = min(WEIGHED // stride, len(sample) - 1)
        slots = np.flatnonzero(distances <= min(np.partition(sample, nth)[nth], BARRED - 1))
        words = np.stack([column.values[slots] for column in vectors.sign_words], axis=1)
        bits = np.unpackbits(words.view(np.uint8), axis=1, count=len(leaning))
        nearest: Rows = slots[largest(np.einsum("ij,j->i", bits, leaning), RESCORED)]
        return nearest


def _pack(bits: Mask) -> NDArray[np.uint64]:
    packed = np.packbits(bits, axis=1)
    return np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)


def largest(values: Vector, count: int) -> Rows:
    """Where the largest values are, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(-values, count)[:count]
