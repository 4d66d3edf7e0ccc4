"""A cautious estimate of what a text costs in a model's window."""

import math
import re

_DENSE = re.compile(r"[0-9!-/:-@\[-`{-~]")


def count_tokens(text: str) -> int:
    """A token for four letters, two digits or marks, or a Chinese character; more for emoji."""
    if text.isascii():
        wide, extra = 0, 0
    else:
        wide = len(text) - len(text.encode("ascii", "ignore"))
        extra = len(text.encode("utf-16-le")) // 2 - len(text)
    return math.ceil((len(text) - wide + len(_DENSE.findall(text))) / 4) + wide + 2 * extra


def shorten(text: str, tokens: int) -> str:
    """The start of a text, within a number of tokens."""
    if count_tokens(text) <= tokens:
        return text
    while text and (cost := count_tokens(text + "…")) > tokens:
        text = text[: min(len(text) - 1, len(text) * tokens // cost)]
    whole_words = text.rpartition(" ")[0]
    return (whole_words if len(whole_words) > len(text) - 20 > 0 else text) + "…"
