"""Finding the statements worth keeping in a message."""

import re
from collections.abc import Sequence

from claude_mem.tasks.records import Embed, Message, Statement
from claude_mem.tasks.text.sentences import sentences
from claude_mem.tasks.text.terms import simplified

_CUE = re.compile(
    r"\b(we (decided|use|switched)|i prefer|always|never|from now on|runs in)\b|决定|改用|统一|一律",
    re.IGNORECASE,
)


def extract(
    message: Message, before: Sequence[Message], embed: Embed, model: str
) -> list[Statement]:
    if message.role != "user":
        return []
    return [
        Statement(sentence, "decision")
        for sentence in sentences(message.text[:4000])
        if _CUE.search(simplified(sentence)) and len(sentence) < 300 and sentence[-1] not in "?？"
    ]
