"""What bears on a prompt: passages and memories, the rules for what it asks, cures for an error
in it, and the handoff of work that it continues."""

import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from ...client.config import Config
from ...tasks.text.terms import terms
from ..store import items, recalling, timeline
from ..store.database import Connection
from ..store.items import Item, Passage
from . import cures, features
from .candidates import Candidates, Request, gather
from .conversation import Conversation, counts_as_held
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
LATEST, ON_THE_BRANCH, ON_THE_SUBJECT = 3, 2, 2  # conversations whose handoff is a candidate
MAY_CONTINUE = 0.1  # the probability at which those of other branches do
STILL_OPEN_DAYS = 30  # older work is continued only on its branch or by its subject
LEAST_TERMS = 3  # a shorter text, such as "Done." or "go on", has no subject
MODEL_WAIT_SECONDS = 1.5
SHARED_BY_A_HANDOFF = (
    *("cosine", "meaning", "words", "share matched", "longest word matched"),
    *("conversation", "exact"),
)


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
    count = max(JUDGED, config.max_items)
    best = distinct(news, count + 2)
    hits = [hit for hit in best if not conversation.has_instruction(hit.item)]
    return scorer.judged(hits[:count], found.moment)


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
    if sum(query.terms.values()) >= LEAST_TERMS:
        endings |= _endings_on_the_subject(db, hits, config)
    handoffs = [_as_handoff(one, hits) for one in items.load(db, sorted(endings)) if wanted(one)]
    hits = [hit for hit in hits if _says_something(hit.item, query)] + handoffs
    of_sessions = features.of_sessions(db, conversation, query, [hit.item for hit in hits])
    moment = found.moment | features.of_conversation(conversation)
    if embedder and embedded is not None:
        moment["continues"] = continues(embedded, embedder.name)
    hits = [
        replace(hit, features=hit.features | more)
        for hit, more in zip(hits, of_sessions, strict=True)
    ]
    # For anything else, the passages on its subject tell more than an account of a conversation.
    if moment.get("continues", 0) < MAY_CONTINUE and not query.looks_back:
        hits = [hit for hit in hits if "handoff" not in hit.features or hit.features["same branch"]]
    return Candidates(hits, moment)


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


def _endings_on_the_subject(db: Connection, hits: list[Hit], config: Config) -> set[int]:
    passages = (hit for hit in hits if isinstance(hit.item, Passage))
    matching = sorted(passages, key=lambda hit: -hit.features["conversation"])
    sessions = list(dict.fromkeys(hit.item.session_id or 0 for hit in matching))
    return {
        id
        for session in sessions[:ON_THE_SUBJECT]
        if recalling.has_work(db, session) and counts_as_held(db, session, config)
        for id in timeline.last_passage(db, session)
    }


def _as_handoff(ending: Item, hits: list[Hit]) -> Hit:
    """It matches as well as the best of its conversation."""
    said = [
        hit.features
        for hit in hits
        if hit.item.session_id == ending.session_id and isinstance(hit.item, Passage)
    ]
    best = {name: max((one[name] for one in said), default=0) for name in SHARED_BY_A_HANDOFF}
    return Hit(replace(ending, status="active", superseded_by=None), best | {"handoff": 1.0})


def _says_something(item: Item, query: Query) -> bool:
    """More than the prompt itself does."""
    if not isinstance(item, Passage):
        return True
    words = set(terms(item.text))
    return len(words) >= LEAST_TERMS and not words <= query.terms.keys()
