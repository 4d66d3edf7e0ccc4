"""What the scorer is told of a candidate, and of the moment at which it would be given."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from os.path import basename

from ...tasks.text.terms import is_unspaced, terms
from ..store import recalling
from ..store.database import Connection
from ..store.items import Item, Memory, Passage
from .conversation import SESSIONS_IN_ORDER, Conversation
from .query import Query

Features = dict[str, float]

MAIN_BRANCHES = (None, "", "HEAD", "main", "master")

_GIVES_A_REASON = re.compile(
    r"\b(?:because|since|so that|cause[ds]?|reasons?|due to|to avoid)\b"
    "|因[为為]|由[于於]|原因|[为為]了|以免|[导導]致",
    re.IGNORECASE,
)


def of_item(item: Item, query: Query) -> Features:
    text, words = item.text.lower(), set(terms(item.text))
    shared = words & query.terms.keys()
    features = {
        # In any language, the words that carry no subject are short.
        "longest word matched": min(1, max((_size(one, query) for one in shared), default=0) / 6),
        "exact": sum(one in text for one in query.literals) / max(1, len(query.literals)),
        "reason": float(query.asks_why and bool(_GIVES_A_REASON.search(text))),
        "only repeats the prompt": (len(shared) / max(1, len(words))) ** 4,
        "particulars": math.log1p(text.count("`") / 2),
        "length": math.log(min(len(text.encode()), 300) / 300),
        "not current": float(item.status != "active"),
    }
    if isinstance(item, Passage):
        return features | {
            "interim": float(item.interim),
            "said by the user": float(item.role == "user"),
            "asks": float(text.endswith(("?", "？"))),
            "plan": float(item.kind == "plan"),
            "commit": float(item.kind == "commit"),
        }
    assert isinstance(item, Memory)
    if item.type == "summary":
        return features | {"summary asked for" if "summary" in query.types else "summary": 1.0}
    activity = max((query.activities.get(name, 0) for name in item.activities), default=0)
    return features | {
        "suggestion" if item.suggested else "memory": 1.0,
        "type": float(item.type in query.types),
        "rule for this": 0.0 if item.suggested else activity,
        "times said": math.log(max(1, item.times_said)),
    }


def _size(term: str, query: Query) -> int:
    return len(term) * (3 if term in query.names or is_unspaced(term) else 1)


def of_sessions(
    db: Connection, conversation: Conversation, query: Query, items: Sequence[Item]
) -> list[Features]:
    """For each item, how the conversation that it came from stands to this one."""
    past = {one.id: (ago, one) for ago, one in enumerate(conversation.others)}
    in_play = {*conversation.files, *(basename(one) for one in query.literals)}
    shared: Counter[int | None] = Counter(
        session
        for session, path in recalling.changed_files(db, {item.session_id or 0 for item in items})
        if path in in_play or basename(path).lower() in in_play
    )

    def of_session(item: Item) -> Features:
        if isinstance(item, Memory) and item.type != "summary":  # it holds until it is changed
            return {}
        ago, session = past.get(item.session_id or 0, (SESSIONS_IN_ORDER, None))
        branch = session.branch if session and session.branch not in MAIN_BRANCHES else None
        return {
            "last conversation": 1 / (1 + ago),
            "conversations ago": math.log1p(ago),
            "same branch": float(branch is not None and branch == conversation.branch),
            "branch named": float(branch is not None and branch.lower() in query.text.lower()),
            "same files": math.log1p(shared[item.session_id]),
            "last turn": float(session is not None and item.turn == session.last_turn),
        }

    return list(map(of_session, items))


def of_prompt(query: Query) -> Features:
    length = len(query.text.encode())
    return {
        "length of the prompt": math.log(min(length, 80) / 80),
        "length past a sentence": math.log(min(max(length, 140), 500) / 140),
        "words to look up": math.log1p(min(sum(query.terms.values()), 8)),
        "question": float(query.asks),
        "looks back": float(query.looks_back),
        "slash command": float(query.text.startswith("/")),
        "names things": float(bool(query.literals)),
        **{f"asks for {name}": chance for name, chance in query.activities.items()},
    }


def of_conversation(conversation: Conversation) -> Features:
    return {
        "first prompt": float(conversation.prompts == conversation.replies == 0),
        "prompts so far": math.log1p(min(conversation.prompts, 10)),
        "replies so far": math.log1p(min(conversation.replies, 30)),
        "files in play": float(bool(conversation.files)),
    }
