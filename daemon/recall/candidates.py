"""The passages and memories that may bear on a query, each with its features."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ...tasks.records import Vector
from ..index.keywords import Keywords
from ..index.tables import Table
from ..index.vectors import Cosines, Mask, Rows
from ..store import items
from ..store.database import Connection
from ..store.items import Item
from . import features
from .features import Features
from .hits import Hit
from .matching import Lookups, row_features
from .query import Query

OWN_ROWS = 100  # the latest of the conversation's own that a prompt is compared with


@dataclass(frozen=True)
class Candidates:
    hits: list[Hit]
    moment: Features  # what holds for all of them


@dataclass(frozen=True)
class Request:
    query: Query
    count: int
    weights: Features  # to choose the rows that are read
    wanted: Callable[[Item], bool]
    earlier_terms: Mapping[str, float]
    required: Iterable[int] = ()  # ids that are candidates however they match


def gather(
    db: Connection,
    table: Table,
    request: Request,
    vector: Callable[[], Vector | None],
    allowed: Mask | None,
    own: Rows | None = None,
) -> Candidates:
    """`own` are the rows that the conversation still sees, which are no candidates."""
    query = request.query
    words, earlier = (Keywords(db, table, one) for one in (query.terms, request.earlier_terms))
    embedded = vector() if len(table.vectors.whole) else None
    cosines = None if embedded is None else Cosines(db, table.vectors, embedded)
    lookups = Lookups(words, earlier, cosines)
    required = table.rows_of(np.fromiter(request.required, np.int64))
    if not table.present.values.all():
        allowed = table.present.values if allowed is None else allowed & table.present.values
    rows = np.union1d(lookups.best(request.count, allowed), required)
    columns = row_features(table, rows, query, lookups)

    def read(places: Rows) -> list[Hit]:
        at = dict(zip(table.ids.values[rows[places]].tolist(), places.tolist(), strict=True))
        return [
            Hit(
                item,
                {name: float(values[at[item.id]]) for name, values in columns.items()}
                | features.of_item(item, query),
            )
            for item in filter(request.wanted, items.load(db, list(at)))
        ]

    is_required = np.isin(rows, required)
    scores = sum(request.weights.get(name, 0) * values for name, values in columns.items())
    order = np.argsort(-np.asarray(scores), kind="stable")
    order, hits = order[~is_required[order]], []
    for start in range(0, len(order), request.count):
        hits += read(order[start : start + request.count])
        if 2 * len(hits) > request.count:
            break
    moment = features.of_prompt(query) | {
        "size of the history": math.log((len(table) + 1) / 1000),
        "names something unheard of": float(bool(query.names & words.missing)),
    }
    if own is not None and len(own):
        own = own[-OWN_ROWS:]
        moment["share matched by its own turns"] = float(words.coverage(own)[0].max())
        if cosines and len(rows):
            lead = cosines.of(own).max() - columns["cosine"].max()
            moment["cosine lead of its own turns"] = max(-0.15, float(lead)) + 0.15
    return Candidates(hits + read(np.flatnonzero(is_required)), moment)
