"""Replaces keys, tokens and passwords, and leaves the rest of a text as it is.

A secret is known by its shape (`keys`) or by the words beside it (`code`, `prose`). Patterns
run only where a cheap search points them, and each looks at a bounded stretch, so time is linear.
"""

from .code import IN_CODE
from .keys import known_keys
from .label import Labels
from .prose import IN_PROSE

REDACTED = "[redacted]"

_LABELS = Labels(IN_CODE + IN_PROSE)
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
    text = text.replace("\xa0", " ").replace("\u3000", " ")  # as pasted from a page or typed in CJK
    return sorted([*known_keys(text), *_LABELS.secrets(text)])
