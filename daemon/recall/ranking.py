"""Scoring candidates. A score is a sum of named parts, in about standard deviations."""

from dataclasses import dataclass

import numpy as np

from claude_mem.daemon.recall.keywords import Keywords
from claude_mem.daemon.recall.query import Query
from claude_mem.daemon.recall.shelf import Shelf
from claude_mem.daemon.recall.vectors import Cosines, Mask, Rows
from claude_mem.daemon.store.database import Connection
from claude_mem.tasks.records import Vector

CANDIDATES = 100


@dataclass
class Scored:
    rows: Rows
    parts: dict[str, Vector]
    cosine: Vector
    coverage: Vector


def score(
    db: Connection,
    shelf: Shelf,
    query: Query,
    vector: Vector | None,
    allowed: Mask | None,
    count: int,
) -> Scored:
    keywords = Keywords(db, shelf, query.terms)
    rows = keywords.best(max(count, CANDIDATES), allowed)
    cosine = meaning = np.zeros(len(rows), np.float32)
    if vector is not None and len(shelf.vectors.whole):
        cosines = Cosines(db, shelf.vectors, vector)
        rows = np.union1d(rows, cosines.best(max(count, CANDIDATES), allowed))
        cosine = np.nan_to_num(cosines.of(rows), nan=cosines.sample.mean())
        meaning = (cosine - cosines.sample.mean()) / (cosines.sample.std() + 0.01)
    words = 5 * keywords.scores[rows] / (sum(keywords.rarity.values()) or 1)
    return Scored(rows, {"meaning": meaning, "words": words}, cosine, keywords.coverage(rows))
