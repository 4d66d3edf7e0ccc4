"""A few sentences on a stretch of conversation."""

from collections.abc import Sequence

from claude_mem.tasks.records import Message, Statement
from claude_mem.tasks.text.sentences import sentences


def summarize(messages: Sequence[Message], memories: Sequence[Statement]) -> Statement | None:
    openings = [sentences(message.text)[0][:150] for message in messages if message.text.strip()]
    if len(openings) < 2:
        return None
    parts = [openings[0], *(memory.text for memory in memories[:2]), openings[-1]]
    return Statement(" ".join(parts), "summary")
