"""What bears on a prompt: passages and memories, the rules for what it asks, cures for an error
in it, and the handoff of work that it continues."""

import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from ...client.config import Config
from ..store import recalling, timeline
from ..store.database import Connection
from ..store.items import Item, Passage
from . import cures, features
from .candidates import Candidates, Request, gather
from .conversation import Conversation
from .handoff import handoff_text
from .hits import Hit, by_score, distinct, with_successors
from .periods import DAY
from .query import Query, weigh_terms
from .scorer import JUDGED, Scorer, continues
from .search import Searcher, embedding

POOL = 30
LEAST_BUDGET = 100  # tokens
EARLIER_TERMS = 30
RULES = 8
ASKED_FOR = 0.4  # the probability at which the rules for an activity become candidates
LATEST, ON_THE_BRANCH = 3, 2  # conversations whose handoff is a candidate
STILL_OPEN_DAYS = 30  # older work is continued only on its branch
MODEL_WAIT_SECONDS = 1.5


def recall_for(
    searcher: Searcher, db: Connection, conversation: Conversation, query: Query, config: Config
) -> list[Hit]:
    """The hits that the conversation lacks, best first, each with its probability."""
    embedder = searcher.models.embedder_within(config.embedding_model, MODEL_WAIT_SECONDS)
    scorer, now = Scorer.for_purpose("prompt", embedder.name if embedder else None), time.time()
    found = candidates_for(searcher, db, conversation, query, config, scorer)
    scored = by_score(scorer.scored(hit, found.moment, config, now) for hit in found.hits)
    news = [
        hit
        for hit in with_successors(db, scored, conversation.may_see)
        if conversation.is_current(hit.item) and conversation.lacks(hit.item)
    ]
    best = distinct(news, max(JUDGED, config.max_items) + 2)
    hits = [hit for hit in best if not conversation.has_instruction(hit.item)]
    return scorer.judged(hits, found.moment)[: config.max_items]


def candidates_for(
    searcher: Searcher,
    db: Connection,
    conversation: Conversation,
    query: Query,
    config: Config,
    scorer: Scorer,
) -> Candidates:
    embedder, classifier = searcher.models.embedder, searcher.models.classifier
    vector = embedding(embedder, query.text)
    if classifier:
        query = replace(query, activities=classifier.read(query.text).activities)
    asked_for = [name for name, chance in query.activities.items() if chance > ASKED_FOR]
    rules = recalling.rules_for(db, conversation.scopes, asked_for, RULES) if asked_for else []
    likeness = dict(cures.matching(db, conversation.scopes, query.whole))
    endings = _endings(db, conversation, config)

    def wanted(item: Item) -> bool:
        is_foreign = item.author == "other" or (
            item.author == "script" and not config.headless_counts
        )
        is_barred = item.status == "archived" or is_foreign
        return conversation.may_see(item) and not is_barred

    earlier = weigh_terms(f"{conversation.last_turns}\n{conversation.branch or ''}")
    request = Request(
        query,
        POOL,
        scorer.ranking,
        wanted,
        dict(list(earlier.items())[-EARLIER_TERMS:]),
        [*rules, *likeness, *endings],
    )
    with searcher.index.open(db, conversation.scopes) as table:
        is_own = np.zeros(len(table), bool)
        if conversation.session:
            is_own = table.session.values == conversation.session.id
            is_own[is_own] = table.time.values[is_own] >= conversation.since
        found = gather(db, table, request, lambda: vector(table), ~is_own, np.flatnonzero(is_own))
        embedded = vector(table)
    hits = [
        replace(hit, features=hit.features | {"cure": likeness.get(hit.item.id, 0.0)})
        for hit in found.hits
    ]
    hits += [_as_handoff(hit, hits) for hit in hits if hit.item.id in endings]
    of_sessions = features.of_sessions(db, conversation, query, [hit.item for hit in hits])
    moment = found.moment | features.of_conversation(conversation)
    if embedder and embedded is not None:
        moment["continues"] = continues(embedded, embedder.name)
    return Candidates(
        [
            replace(hit, features=hit.features | more)
            for hit, more in zip(hits, of_sessions, strict=True)
        ],
        moment,
    )


def tokens_for(is_question: bool, config: Config) -> int:
    """An answer is worth more room than a reminder that nobody asked for."""
    return config.max_tokens if is_question else max(LEAST_BUDGET, config.max_tokens * 3 // 4)


def written_out(db: Connection, hit: Hit, tokens: int) -> Hit:
    """A handoff gets its text only once it is chosen."""
    if "handoff" not in hit.features or hit.item.session_id is None:
        return hit
    text = handoff_text(db, hit.item.session_id, tokens)
    return replace(hit, item=replace(hit.item, type="handoff", text=text))


def _endings(db: Connection, conversation: Conversation, config: Config) -> set[int]:
    """The last passages of the latest conversations, and of the latest on this branch."""
    branch = None if conversation.branch in features.MAIN_BRANCHES else conversation.branch

    def with_work(sessions: Iterable[recalling.Past], count: int) -> list[int]:
        return list(islice((one.id for one in sessions if recalling.has_work(db, one.id)), count))

    since = time.time() - STILL_OPEN_DAYS * DAY
    recent = takewhile(lambda one: one.last_time > since, conversation.past(db, config))
    chosen = with_work(recent, LATEST)
    if branch:
        on_the_branch = (one for one in conversation.past(db, config) if one.branch == branch)
        chosen += with_work(on_the_branch, ON_THE_BRANCH)
    return {id for session in chosen for id in timeline.last_passage(db, session)}


def _as_handoff(ending: Hit, hits: list[Hit]) -> Hit:
    """It matches as well as the best of its conversation."""
    said = [
        hit.features
        for hit in hits
        if hit.item.session_id == ending.item.session_id and isinstance(hit.item, Passage)
    ]
    shared = ("cosine", "share matched", "meaning", "words", "conversation", "exact")
    best = {name: max(one[name] for one in said) for name in shared}
    return Hit(replace(ending.item, status="active", superseded_by=None), best | {"handoff": 1.0})
