"""A few sentences on a stretch of conversation: goal, decisions, outcome and what is open.

Each is picked from what was said, so a summary holds nothing that the conversation did not.
"""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from .extract import cues
from .extract.choices import is_bare_pick
from .extract.cues import pattern
from .extract.describe import tags_of
from .extract.wording import has_substance, without_opening
from .records import Message, Statement
from .text.prose import finished, is_chinese, length, own_sentences, shortened
from .text.sentences import sentences
from .text.terms import simplified, terms

FEWEST_SENTENCES, MOST_SENTENCES = 3, 5
LONGEST_SENTENCE = 28  # words
LONGEST_SUMMARY = 600  # characters
IMPORTANCE = 0.4
LEAST_CONFIDENCE = 0.7  # of a memory that is retold

# In English, Simplified and Traditional Chinese.
_LABELS = {
    "goal": ("Goal: ", "目标：", "目標："),
    "then": ("Then: ", "随后：", "隨後："),
    "decision": ("Decided: ", "决定：", "決定："),
    "noted": ("Noted: ", "要点：", "要點："),
    "outcome": ("Outcome: ", "结果：", "結果："),
    "open": ("Open: ", "待办：", "待辦："),
}
_PLEASANTRY = pattern(r"""
    ^(hi|hello|hey|good (morning|afternoon|evening)|thanks?|thank you|you're (\w+ )?(right|welcome)
    |sorry
    |how (can|may) i|how are you|what (would|can|do) (you|i)|(is there )?anything else|let me know
    |feel free)\b
    |^(你好|您好|早上好|谢谢|不客气)|有什么(可以|需要|能)
""")
_NARRATION = pattern(r"""
    ^(now,? |first,? |next,? )?(let me|let's|i'll|i will|i need to|i'm going|i should
    |now (i|\w+ing|update|add)|\w+ing )
    |^(here|below|summary)\b|\b(let me|i need to)\b|让我|我来|我先|我会
""")
_DONE = pattern(r"""
    \b(fixed|added|implemented|created|updated|removed|renamed|replaced|moved|changed|committed
    |merged|pushed
    |refactored|resolved|wrote|written|done|completed?|pass(es|ed|ing)?|now \w+s|root cause)\b
    |已|完成|修复|新增|通过|原因
""")
_OPEN = pattern(r"""
    \b(still (need|fail|open|to|pending)\w*|remain(s|ing) (to|open|work)|not yet|todo
    |next steps?( is|:)|left to
    |follow-up|haven't|blocked|(want|like) me to|(shall|should) (i|we))\b|还没|尚未|还需要|待办
    |下一步|要不要|要我|需要我
""")
_POLITE_REQUEST = pattern(r"^((can|could|would) you (please )?)")
_CHEER = re.compile(r"^((Perfect|Great|Excellent|Done|Good|All done)[!.,:]|[^\w`'\"(@./~「]+)\s*")
_ANNOUNCES = pattern(r"(ing|\b(with|to|that|by|for|are|is|as follows|changes)):$")
_SAYS_DECIDED = pattern(r"\b(decided|chose|agreed)\b|[决決]定")
_LINK = re.compile(r"\[([^\]]+)\]\(\S+\)")

Part = tuple[str, str]  # the name of its label, and a sentence


def summarize(messages: Sequence[Message], memories: Sequence[Statement]) -> Statement | None:
    """None when nothing of substance was said."""
    requests = _requests(messages)
    replies = [
        said for message in messages if message.role == "assistant" if (said := _prose(message))
    ]
    parts = _distinct(_parts(requests, replies, memories))
    if not parts or not (requests or memories or _outcomes(replies)):
        return None
    while len(parts) > MOST_SENTENCES or (
        len(_joined(parts)) > LONGEST_SUMMARY and len(parts) > FEWEST_SENTENCES
    ):
        parts.pop()
    text = _joined(parts)
    return Statement(text, "summary", IMPORTANCE, tags=tags_of(text))


def _parts(
    requests: list[str], replies: list[list[str]], memories: Sequence[Statement]
) -> list[Part]:
    """The most needed first."""
    kept = [
        ("decision" if memory.type == "decision" else "noted", memory.text)
        for memory in sorted(memories, key=lambda memory: memory.importance)[::-1]
        if memory.confidence >= LEAST_CONFIDENCE
    ]
    # A request that is also a memory is told once, as the memory.
    requests = [text for text in requests if not any(_overlap(text, memory) for _, memory in kept)]
    goals = [("goal", request) for request in requests[:1]]
    outcomes = _outcomes(replies)
    later = sorted(requests[1:], key=lambda request: -len(set(terms(request))))
    return [
        *goals,
        *(("outcome", outcome) for outcome in outcomes[:1]),
        *kept[:1],
        *_still_open(replies),
        *kept[1:2],
        *(("then", request) for request in later[:1]),
        *(("outcome", outcome) for outcome in outcomes[1:3]),
        *kept[2:4],
    ]


def _prose(message: Message) -> list[str]:
    """The whole sentences of a message that say something."""
    found = []
    for sentence in own_sentences(_LINK.sub(r"\1", message.text)):
        text = without_opening(_CHEER.sub("", sentence.text))
        is_whole = message.role == "user" or text.endswith(tuple(".!?。！？"))
        if message.role == "assistant" and text.endswith((":", "：")) and _DONE.search(text):
            text, is_whole = text[:-1], length(text) >= 6 and not _ANNOUNCES.search(text)
        is_telling = length(text) >= 3 and has_substance(text) and text.count("`") % 2 == 0
        if is_whole and is_telling and not _PLEASANTRY.search(simplified(text)):
            found.append(text)
    return found


def _requests(messages: Sequence[Message]) -> list[str]:
    """For each prompt that names something, the sentence that asks for it."""
    found = []
    for message in messages:
        said = _prose(message)[:5] if message.role == "user" and message.kind != "answer" else []
        said = [text for text in said if len(set(terms(text))) >= 2 and not is_bare_pick(text)]
        if said:
            best = max(said, key=lambda text: min(len(set(terms(text))), 6) + 2 * _asks(text))
            found.append(
                _POLITE_REQUEST.sub("", best).rstrip("?") if _POLITE_REQUEST.match(best) else best
            )
        elif message.role == "user" and (
            title := re.search(r"(?m)^# (?:Plan: )?(.+)", message.text[:300])
        ):
            found.append(title[1])
    telling = [
        request for request in found if sum(not term.isdigit() for term in set(terms(request))) >= 3
    ]
    return telling or found


def _asks(text: str) -> bool:
    return any(cue.search(simplified(text)) for cue in (cues.CHORE, cues.QUESTION, cues.WANTS))


def _outcomes(replies: list[list[str]]) -> list[str]:
    """The best report of work done, late rather than early, and what follows it in its reply."""
    best: list[str] = []
    best_merit = -math.inf
    for age, reply in enumerate(reversed(replies)):
        reports = [text for text in reply[:8] if _is_report(simplified(text))]
        for place, text in enumerate(reports):
            detail = min(len(set(terms(text))), 8)
            merit = 6 * bool(_DONE.search(simplified(text))) + detail - age - place
            if merit > best_merit:
                best, best_merit = reports[place:], merit
    return best


def _is_report(text: str) -> bool:
    return not (text.endswith(("?", "？", "...")) or _NARRATION.search(text) or _OPEN.search(text))


def _still_open(replies: list[list[str]]) -> list[Part]:
    closing = replies[-1][-6:] if replies else []
    stated = [text for text in closing if _OPEN.search(simplified(text)) or text[-1] in "?？"]
    return [("open", text) for text in stated if len(set(terms(text))) >= 3][:1]


def _overlap(one: str, other: str) -> bool:
    words, others = set(terms(one)), set(terms(other))
    return len(words & others) > 0.8 * len(words | others)


def _distinct(parts: Iterable[Part]) -> list[Part]:
    kept: list[Part] = []
    for label, text in parts:
        if not any(_overlap(text, earlier) for _, earlier in kept):
            kept.append((label, text))
    return kept


def _joined(parts: list[Part]) -> str:
    whole = " ".join(text for _, text in parts)
    is_english = not any(is_chinese(text) for _, text in parts)
    language = 0 if is_english else 1 if simplified(whole) == whole else 2
    order = list(_LABELS)
    told = []
    for label, group in groupby(
        sorted(parts, key=lambda part: order.index(part[0])), itemgetter(0)
    ):
        first, *rest = (_fitted(text) for _, text in group)
        needs_label = label != "decision" or not _SAYS_DECIDED.search(first)
        told += [_LABELS[label][language] * needs_label + first, *rest]
    return re.sub(r"(?<=[。！？]) ", "", " ".join(told))


def _fitted(text: str) -> str:
    """One sentence, short enough that the fewest of them always fit."""
    room = LONGEST_SUMMARY // FEWEST_SENTENCES - 12
    text = shortened(sentences(text)[0] if "→" not in text else text, LONGEST_SENTENCE)
    return finished(text if len(text) <= room else text[:room].rsplit(" ", 1)[0] + "…")
