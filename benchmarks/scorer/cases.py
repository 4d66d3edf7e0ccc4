"""A prompt or a question with its candidates, as the scorer saw them."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from claude_mem.daemon.recall.candidates import Candidates, Request
from claude_mem.daemon.recall.conversation import Conversation
from claude_mem.daemon.recall.filters import Where
from claude_mem.daemon.recall.hits import Hit
from claude_mem.daemon.recall.prompting import candidates_for, written_out
from claude_mem.daemon.recall.query import parse_prompt, parse_query
from claude_mem.daemon.recall.scorer import Scorer, ranking_features
from claude_mem.daemon.server.app import App
from claude_mem.daemon.server.injecting import asker_at
from claude_mem.daemon.store.items import Item

SETTINGS = "settings"  # the column that holds what the config's weights add


@dataclass
class Case:
    group: str  # left out together
    kind: str
    prompt: str
    terms: dict[str, float]
    moment: dict[str, float]
    items: list[Item]
    columns: dict[str, np.ndarray]  # each feature, for every item
    helps: np.ndarray  # for every item
    welcome: bool = False
    grades: np.ndarray | None = None  # a model's, from 0 to 1; NaN for an item without one

    def mark(self, helps: Callable[[Item], bool]) -> "Case":
        self.helps = np.array(list(map(helps, self.items)), bool)
        return self

    @property
    def worths(self) -> np.ndarray:
        return self.helps * 1.0 if self.grades is None else np.where(self.helps, 1, self.grades)

    @cached_property
    def table(self) -> tuple[list[str], np.ndarray]:
        """The names of the ranking's features, and a row of them for each item."""
        columns = ranking_features(self.columns, self.moment)
        rows = [np.broadcast_to(one, len(self.items)) for one in columns.values()]
        return list(columns), np.array(rows, np.float32).T

    def scores(self, ranking: dict[str, float]) -> np.ndarray:
        names, rows = self.table
        return rows @ np.array([ranking.get(name, float(name == SETTINGS)) for name in names])

    def hit(self, at: int, score: float = 0) -> Hit:
        features = {name: float(one[at]) for name, one in self.columns.items() if one[at]}
        settings = features.pop(SETTINGS, 0)
        return Hit(self.items[at], features, {"fitted": score - settings, "freshness": settings})

    def order(self, ranking: dict[str, float]) -> np.ndarray:
        return np.argsort(-self.scores(ranking)) if self.items else np.zeros(0, int)

    def best(self, ranking: dict[str, float], count: int, told: Collection[int] = ()) -> list[Hit]:
        places = [at for at in self.order(ranking) if self.items[at].id not in told][:count]
        scores = self.scores(ranking) if places else []
        return [self.hit(at, scores[at]) for at in places]


class Recorder:
    def __init__(self, app: App) -> None:
        self._app, self._items, self._handoffs = app, {}, {}

    def prompt(
        self, group: str, kind: str, text: str, cwd: Path, session: str | None, branch: str = ""
    ) -> Case:
        app, config = self._app, self._app.settings.config
        query = parse_prompt(text, time.time())
        scorer = Scorer.for_purpose("prompt", config.embedding_model)
        asker = asker_at(app, str(cwd), session)
        asker = replace(asker, branch=branch or asker.branch)
        app.deferred.settle(10)
        with app.database.read() as db:
            conversation = Conversation(db, asker)
            found = Candidates([], {})
            if query.text:
                found = candidates_for(app.searcher, db, conversation, query, config, scorer)
            hits = [
                self._written_out(db, hit)
                for hit in found.hits
                if conversation.is_current(hit.item) and conversation.lacks(hit.item)
            ]
        return self._case(group, kind, query, Candidates(hits, found.moment), scorer)

    def search(self, group: str, kind: str, text: str, cwd: Path) -> Case:
        app, query = self._app, parse_query(text, time.time())
        scorer = Scorer.for_purpose("search", app.settings.config.embedding_model)
        with app.database.read() as db:
            where = Where(Conversation(db, asker_at(app, str(cwd), None)).scopes)
            request = Request(query, 40, scorer.ranking, where.admits, {})
            found = app.searcher.candidates(db, request, where)
        return self._case(group, kind, query, found, scorer)

    def _written_out(self, db, hit: Hit) -> Hit:
        if "handoff" not in hit.features:
            return hit
        if hit.item.id not in self._handoffs:
            tokens = self._app.settings.config.max_tokens // 2
            self._handoffs[hit.item.id] = written_out(db, hit, tokens).item
        return Hit(self._handoffs[hit.item.id], hit.features)

    def _case(self, group, kind, query, found: Candidates, scorer: Scorer) -> Case:
        hits, config = found.hits, self._app.settings.config
        names = {name for hit in hits for name in hit.features}
        columns = {
            name: np.array([hit.features.get(name, 0) for hit in hits], np.float32)
            for name in names
        }
        unweighted = Scorer({}, [])
        columns[SETTINGS] = np.array(
            [unweighted.scored(hit, found.moment, config, time.time()).score for hit in hits]
        )
        items = [self._items.setdefault(hit.item, hit.item) for hit in hits]  # each held once
        helps = np.zeros(len(items), bool)
        return Case(group, kind, query.text, query.terms, found.moment, items, columns, helps)
