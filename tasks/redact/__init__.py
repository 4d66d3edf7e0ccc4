"""Replaces keys, tokens and passwords, and leaves the rest of a text as it is.

A secret is known by its shape (`keys`), by its exact place (`code`, `commands`, `tables`, `prose`,
`languages`), or by a fair likeness and the words around it (`nearby`). Patterns run only where a
cheap search points them, and each looks at a bounded stretch, so time is linear.
"""

from .code import IN_CODE
from .commands import IN_COMMANDS
from .keys import known_keys
from .label import Labels
from .languages import IN_OTHER_LANGUAGES
from .nearby import likely_secrets
from .prose import IN_PROSE
from .tables import IN_TABLES
from .values import REDACTED

__all__ = ["LABELS", "REDACTED", "redact", "secret_spans"]

LABELS = IN_CODE + IN_COMMANDS + IN_TABLES + IN_PROSE + IN_OTHER_LANGUAGES

_LABELS = Labels(LABELS)
_PASSES = 4  # a replacement can bring a label and its value close enough to be seen together


def redact(text: str) -> str:
    for _ in range(_PASSES):
        spans = secret_spans(text)
        if not spans:
            break
        kept, position = [], 0
        for start, end in spans:
            if start >= position:
                kept += [text[position:start], REDACTED]
            position = max(position, end)
        text = "".join([*kept, text[position:]])
    return text


def secret_spans(text: str) -> list[tuple[int, int]]:
    """In order of their starts. They may overlap."""
    for space in "\xa0\u202f\u3000":  # as pasted from a page, or typed in French or CJK
        text = text.replace(space, " ")
    return sorted([*known_keys(text), *_LABELS.secrets(text), *likely_secrets(text)])
