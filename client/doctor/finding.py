from typing import Literal, NamedTuple


class Finding(NamedTuple):
    """Advice is about something that is optional, or that will pass by itself."""

    check: str
    state: Literal["ok", "advice", "problem"]
    detail: str
    remedy: str = ""
