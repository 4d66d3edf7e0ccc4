"""How each row of the index matches a query: the features that need no text."""

from dataclasses import dataclass

import numpy as np

from ...tasks.records import Vector
from ...tasks.text.terms import is_unspaced
from ..index.keywords import Keywords
from ..index.tables import Table
from ..index.vectors import Cosines, Mask, Rows
from ..store.items import Source
from .query import Query

CANDIDATES = 100  # by words, and again by meaning
BY_EARLIER_TURNS = 20
BEST_OF_A_CONVERSATION = (0.8, 0.15, 0.15)  # a subject comes up more than once
FULL_LENGTH = 30  # terms; a shorter passage is less likely to hold an answer
MEMORY_LENGTH = 14  # a memory is short because it was distilled
DEEPEST = 3000  # characters; conclusions come early in a message


@dataclass(frozen=True)
class Lookups:
    words: Keywords
    earlier_words: Keywords  # of the conversation's last turns
    cosines: Cosines | None

    def best(self, count: int, allowed: Mask | None) -> Rows:
        count = max(count, CANDIDATES)
        found = [
            self.words.best(count, allowed),
            self.earlier_words.best(BY_EARLIER_TURNS, allowed),
        ]
        found += [self.cosines.best(count, allowed)] if self.cosines else []
        return np.unique(np.concatenate(found))


def row_features(table: Table, rows: Rows, query: Query, lookups: Lookups) -> dict[str, Vector]:
    cosine = meaning = np.zeros(len(rows), np.float32)
    if lookups.cosines:
        cosine, meaning = lookups.cosines.with_z_scores(rows)
    coverage, nearby = lookups.words.coverage(rows)
    words = _scaled(lookups.words.scores[rows])
    # Words count for most when something has all of them, as with an identifier or an error
    # text, and for little when nothing has, as with a paraphrase or another language.
    trust = 0.4 + 0.6 * np.sqrt(coverage.max(initial=0))
    # What is in another script cannot match by its words, so its meaning counts in their place.
    foreign = np.maximum(0, meaning) * (table.unspaced.values[rows] != is_unspaced(query.text))
    foreign *= trust * words.max(initial=0)
    match = meaning + 1.5 * foreign + 4 * words
    return {
        "cosine": cosine,
        "share matched": coverage,
        "meaning": meaning,
        "other language": foreign,
        "words": words * trust,
        "words nearby": nearby,
        "words of the last turns": _scaled(lookups.earlier_words.scores[rows]),
        **_surroundings(table, rows, np.maximum(0, match - 1)),
        **_shape(table, rows),
        **_time(table, rows, query),
    }


def _scaled(bm25: Vector) -> Vector:
    scaled: Vector = bm25 / (bm25.max(initial=0) + 5)
    return scaled


def _surroundings(table: Table, rows: Rows, match: Vector) -> dict[str, Vector]:
    """How well the turns before a row, and its conversation at its best, match the query."""
    session, source = table.session.values[rows].astype(np.int64), table.source.values[rows]
    turn = (session << 24) + table.turn.values[rows]
    said = match * (source != Source.SUMMARY)
    after_a_question = _best(turn, said * table.asks.values[rows], turn - 1)
    after_a_prompt = _best(turn, said, turn - 1) * (source == Source.ASSISTANT)
    conversation = sum(
        share * _best(session, match, session, nth)
        for nth, share in enumerate(BEST_OF_A_CONVERSATION)
    )
    return {
        "question": np.maximum(after_a_question, 0.6 * after_a_prompt),
        "earlier turn": _best(turn, said, turn - 2),
        "conversation": np.where(session < 0, match, conversation),  # as when added by hand
    }


def _best(keys: Rows, values: Vector, wanted: Rows, nth: int = 0) -> Vector:
    """For each wanted key, the greatest value under it but `nth`, or 0."""
    order = np.lexsort((values, keys))
    place = np.searchsorted(keys[order], wanted, side="right") - 1 - nth
    found = order[place.clip(0)]
    best: Vector = values[found] * ((keys[found] == wanted) & (place >= 0))
    return best


def _shape(table: Table, rows: Rows) -> dict[str, Vector]:
    is_memory = table.source.values[rows] == Source.MEMORY
    length = table.length.values[rows].clip(is_memory * MEMORY_LENGTH, FULL_LENGTH)
    return {
        "brevity": np.log((FULL_LENGTH + 3) / (length + 3)),
        "depth": np.log1p(np.minimum(table.start.values[rows], DEEPEST) / 500),
    }


def _time(table: Table, rows: Rows, query: Query) -> dict[str, Vector]:
    signals: dict[str, Vector] = {}
    times = table.time.values[rows]
    if query.period:
        # In a question the time is what is asked about; elsewhere it may be a deadline or a log's.
        inside = times.clip(*query.period) == times
        signals["period"] = inside * np.float32(2 if query.asks else 1)
    if query.wants_latest and len(rows):
        signals["latest"] = 0.5 ** ((times.max() - times) / (2 * 86_400))
    return signals
