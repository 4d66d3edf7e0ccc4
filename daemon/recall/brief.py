"""What a conversation should know from the start: pins, rules, pitfalls and where work stopped."""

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

CONSIDERED = 150
LINE_TOKENS, CURE_TOKENS = 60, 90  # a pin or a handoff gets more
HANDOFF_SHARE = 0.3  # of the budget, which the rules have to leave
HANDOFF_LABEL_TOKENS = 25  # with the indents of its lines
CURES = 3
LATEST = 5  # conversations, among which the last with work in it is looked for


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
    ending = _where_work_stopped(db, conversation, config)
    reserve = int(tokens * HANDOFF_SHARE) if ending else 0
    others = [memory for memory in standing if not memory.pinned]
    pitfalls = usable(cures.recurring(db, conversation.scopes, config.headless_counts))
    for cure in islice((one for one in pitfalls if not one.pinned), CURES):
        text = without_remark(cure.text) if is_cut(cure) else cure.text
        take(replace(cure, text=text), CURE_TOKENS, reserve)
    for memory in others:
        take(memory, LINE_TOKENS, reserve)
    if ending and ending.session_id:
        length = min(room - HANDOFF_LABEL_TOKENS, tokens // 2)
        text = (
            handoff_text(db, ending.session_id, length) if ending.type == "handoff" else ending.text
        )
        if length > 0 and text and ending.id not in {item.id for item in chosen}:
            take(replace(ending, text=text), length)
    return chosen


def _where_work_stopped(db: Connection, conversation: Conversation, config: Config) -> Item | None:
    """The end of the last conversation on this branch, or else of the last one."""
    if conversation.prompts or conversation.replies:
        return None  # it has work of its own
    latest = islice(conversation.past(db, config), LATEST)
    for session in sorted(
        latest, key=lambda one: not one.branch or one.branch != conversation.branch
    ):
        has_work = recalling.has_work(db, session.id)
        ids = (timeline.last_passage if has_work else timeline.summaries)(db, session.id)
        for ending in items.load(db, ids[-1:]):
            ending = replace(ending, type="handoff", status="active") if has_work else ending
            if conversation.may_see(ending) and conversation.is_current(ending):
                return ending
    return None


def is_cut(memory: Memory) -> bool:
    return count_tokens(memory.text) > LINE_TOKENS and not memory.pinned


def fits_whole(handoff: str, config: Config) -> bool:
    """Whether every brief has room for it."""
    return count_tokens(handoff) <= budget(config)[0] * HANDOFF_SHARE - HANDOFF_LABEL_TOKENS


def pins_left_out(db: Connection, conversation: Conversation, config: Config) -> list[int]:
    given = {item.id for item in brief_for(db, conversation, config)}
    standing = items.load_memories(db, recalling.standing(db, conversation.scopes, 10 * CONSIDERED))
    pins = (one for one in standing if one.pinned and conversation.may_see(one))
    return [pin.id for pin in pins if pin.id not in given]
