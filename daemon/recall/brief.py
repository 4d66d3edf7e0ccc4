"""What a conversation should know from the start: pins, rules, pitfalls and where work stopped."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...client.config import Config
from ...tasks.text.tokens import count_tokens, shorten
from ...tasks.work.cures import without_remark
from ..store import items, recalling, timeline
from ..store.database import Connection
from ..store.items import Item, Memory
from . import cures
from .block import FRAME_TOKENS, brief_line
from .conversation import Conversation
from .handoff import handoff_text
from .periods import DAY

CONSIDERED = 150
LINE_TOKENS, CURE_TOKENS = 60, 70  # a pin or a handoff gets more
# The shares of the budget that are kept for the last conversation, and for the one before it.
HANDOFF_SHARES = (0.28, 0.22)
HANDOFF_LABEL_TOKENS = 25  # with the indents of its lines
LEAST_HANDOFF_TOKENS = 50  # for the second; the first is worth even a line
FIRM = 0.5  # the confidence at which a memory comes before the second of those
CURES = 3
LATEST = 5  # conversations, among which the last with work in them are looked for
OF_ONE_STRETCH = 7 * DAY  # a conversation long before the last is no part of the same work


def budget(config: Config) -> tuple[int, int]:
    """Its tokens and its items. Only a limit that the user has set bounds it."""
    given = config.model_fields_set
    tokens = config.brief_tokens
    return (
        min(tokens, config.max_tokens) if "max_tokens" in given else tokens,
        config.max_items if "max_items" in given else CONSIDERED,
    )


def brief_for(db: Connection, conversation: Conversation, config: Config) -> list[Item]:
    """Its items in order, each with its text as it is given."""
    tokens, most = budget(config)
    room, chosen = tokens - FRAME_TOKENS, list[Item]()

    def take(item: Item, longest: int, leaving: int = 0) -> None:
        nonlocal room
        item = replace(item, text=shorten(item.text, longest))
        cost = count_tokens(brief_line(item)) + 1
        if cost <= room - leaving and len(chosen) < most and not conversation.has_instruction(item):
            chosen.append(item)
            room -= cost

    def usable(ids: list[int]) -> list[Memory]:
        return [
            memory
            for memory in items.load_memories(db, ids)
            if conversation.may_see(memory)
            and conversation.is_current(memory)
            and conversation.lacks(memory)
            and (memory.pinned or not memory.missing_file)
            and not memory.is_dismissed
        ]

    standing = usable(recalling.standing(db, conversation.scopes, CONSIDERED))
    for pin in (memory for memory in standing if memory.pinned):
        take(pin, tokens // 2)
    endings = list(islice(_where_work_stopped(db, conversation, config), len(HANDOFF_SHARES)))
    endings = [one for one in endings if abs(one.time - endings[0].time) < OF_ONE_STRETCH]
    kept = [int(tokens * share) for share in HANDOFF_SHARES[: len(endings)]]
    pitfalls = usable(cures.recurring(db, conversation.scopes, config.headless_counts))
    terse = (_terse(one) for one in pitfalls if not one.pinned)
    # Half a command is of no use. Such a cure comes with its failure.
    for cure in islice((one for one in terse if count_tokens(one.text) <= CURE_TOKENS), CURES):
        take(cure, CURE_TOKENS, sum(kept[:1]))
    for memory in (one for one in standing if not one.pinned):
        is_firm = memory.times_said > 1 or memory.confidence >= FIRM
        take(memory, LINE_TOKENS, sum(kept[:1] if is_firm else kept))
    for at, ending in enumerate(endings):
        share = max(kept[at], room * kept[at] // sum(kept[at:]))
        length = min(min(share, room) - HANDOFF_LABEL_TOKENS, tokens // 2)
        if length > at * LEAST_HANDOFF_TOKENS and ending.id not in {item.id for item in chosen}:
            is_handoff = ending.type == "handoff"
            text = handoff_text(db, ending.session_id or 0, length) if is_handoff else ending.text
            if text:
                take(replace(ending, text=text), length)
    return chosen


def _terse(cure: Memory) -> Memory:
    is_long = count_tokens(cure.text) > LINE_TOKENS
    return replace(cure, text=without_remark(cure.text)) if is_long else cure


def _where_work_stopped(
    db: Connection, conversation: Conversation, config: Config
) -> Iterator[Item]:
    """The ends of the last conversations, those on this branch first."""
    if conversation.prompts or conversation.replies:
        return  # it has work of its own
    latest = islice(conversation.past(db, config), LATEST)
    for session in sorted(
        latest, key=lambda one: not one.branch or one.branch != conversation.branch
    ):
        has_work = recalling.has_work(db, session.id)
        ids = (timeline.last_passage if has_work else timeline.summaries)(db, session.id)
        for ending in items.load(db, ids[-1:]):
            ending = replace(ending, type="handoff", status="active") if has_work else ending
            if conversation.may_see(ending) and conversation.is_current(ending):
                yield ending


def pins_left_out(db: Connection, conversation: Conversation, config: Config) -> list[int]:
    given = {item.id for item in brief_for(db, conversation, config)}
    standing = items.load_memories(db, recalling.standing(db, conversation.scopes, 10 * CONSIDERED))
    pins = (one for one in standing if one.pinned and conversation.may_see(one))
    return [pin.id for pin in pins if pin.id not in given]
