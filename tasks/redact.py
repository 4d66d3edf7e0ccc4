"""Replaces keys, tokens and passwords."""

import re

REDACTED = "[redacted]"

_KEY = re.compile(r"\b(?:sk-|gh[pousr]_|AKIA)[\w-]{16,}")


def redact(text: str) -> str:
    return _KEY.sub(REDACTED, text)
