"""The first pass over an export. It checks every line, so that a bad file changes nothing."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..store.tombstones import Tombstone
from .format import (
    ActionRecord,
    End,
    ForgottenRecord,
    Header,
    MemoryRecord,
    MessageRecord,
    SessionRecord,
)
from .reading import read_records

_NOUNS = {
    "forgotten": "records of what was forgotten",
    "session": "sessions",
    "message": "messages",
    "action": "actions",
    "memory": "memories",
}


@dataclass
class Survey:
    header: Header
    tombstones: list[Tombstone] = field(default_factory=list)
    # Version 1 says only through its memories which messages an LLM has been shown.
    refined: set[tuple[str, str]] = field(default_factory=set)
    missing: list[str] = field(default_factory=list)  # in words


def survey(path: Path, header: Header) -> Survey:
    found, end = Survey(header), None
    counts: Counter[str] = Counter()
    sessions: set[str] = set()
    strays: Counter[str] = Counter()  # by the session that they name
    for record in read_records(path):
        counts[record.record] += 1
        match record:
            case ForgottenRecord():
                found.tombstones.append(Tombstone(**record.model_dump(exclude={"record"})))
            case SessionRecord():
                sessions.add(record.id)
            case MessageRecord() | ActionRecord() if record.session not in sessions:
                strays[record.session] += 1
            case MemoryRecord(origin="llm") if header.version == 1:
                found.refined.update(record.sources)
            case End():
                end = record
    if end:
        found.missing += [
            f"{count - counts[kind]:,} of its {count:,} {_NOUNS[kind]} are missing"
            for kind, count in end.counts.items()
            if counts[kind] < count
        ]
    elif header.version > 1:
        held = f"messages: {counts['message']:,}, memories: {counts['memory']:,}"
        found.missing.append(f"it was cut short, and its end is missing ({held})")
    if strays:
        found.missing.append(
            f"session lines are missing before the messages that need them (sessions: "
            f"{len(strays):,}, such as {next(iter(strays))[:80]}; lines: {strays.total():,})"
        )
    return found
