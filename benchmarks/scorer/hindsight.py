"""Labels that cost nothing: a candidate was useful if the conversation then found it out again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from benchmarks.replay.history import History
from benchmarks.scorer.cases import Case
from benchmarks.scorer.record import Recording
from claude_mem.client.protocol import Json

EVENTS_AHEAD = 40
COMMON = 0.15  # the share of sessions above which an identifier says nothing
_IDENTIFIER = re.compile(r"`([^`\n]{5,60})`|\b(\w*[a-z][A-Z]\w+|\w+_\w+|[\w-]+\.[a-z]{2,4})\b")


def rediscovered(history: History, recording: Recording) -> Iterator[Case]:
    """Prompts that the past bears on, but for which no label names a candidate."""
    spread = Counter(
        one for past in history.sessions for one in _identifiers(_text(past["events"]))
    )
    most = max(3, COMMON * len(history.sessions))
    for moment, case in recording.with_moments():
        if not case.welcome or case.helps.any():
            continue
        events = history.sessions[moment.session]["events"]
        at = events.index(moment.event) + 1
        known, ahead = _text(events[:at]).lower(), _text(events[at : at + EVENTS_AHEAD]).lower()

        def was_useful(item, known=known, ahead=ahead) -> bool:
            rare = (one for one in _identifiers(item.text) if spread[one] <= most)
            return sum(one in ahead and one not in known for one in rare) >= 2

        yield replace(case, kind="hindsight").mark(was_useful)


def _text(events: Iterable[Json]) -> str:
    return "\n".join(one.get("text") or " ".join(one.get("input", {}).values()) for one in events)


def _identifiers(text: str) -> set[str]:
    return {(quoted or bare).lower() for quoted, bare in _IDENTIFIER.findall(text)}
