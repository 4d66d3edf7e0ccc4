"""A question to an LLM, and the ways in which asking it can go wrong."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..admit import admit
from ..queue import Failed
from ..text.tokens import count_tokens, shorten

MINUTE, DAY = 60, 86_400
ECHO_LENGTH = 24


@dataclass(frozen=True)
class Question:
    instructions: str
    material: str  # JSON, so that the user's text cannot pass for instructions
    schema: dict[str, Any]
    answer_tokens: int  # with the model's thinking
    seconds: float

    @property
    def tokens(self) -> int:
        return count_tokens(self.instructions + self.material + json.dumps(self.schema))

    @property
    def instructions_with_schema(self) -> str:
        schema = json.dumps(self.schema, separators=(",", ":"))
        return f"{self.instructions}\n\nAnswer with JSON alone, in this schema: {schema}"


class Reply(NamedTuple):
    text: str
    tokens: int  # sent and received, as the provider counted them; 0 if it did not
    cut_off: bool = False


class BadAnswer(Failed):
    """The LLM answered, but not as it was asked to."""


class Unavailable(Exception):
    """The LLM cannot be asked for now."""

    def __init__(self, reason: str, seconds: float = 10 * MINUTE, billed: bool = False) -> None:
        super().__init__(reason)
        self.seconds, self.may_be_billed = seconds, billed


def quotable(reason: str, question: Question) -> str:
    """Another program's reason, fit for `status` and the log: it ends where it quotes the user."""
    reason = " ".join((admit(reason[:1000]) or "").split())
    said = re.sub(r"\W", "", question.material)
    for at in range(len(reason)):
        piece = re.sub(r"\W", "", reason[at:])[:ECHO_LENGTH]
        if len(piece) == ECHO_LENGTH and piece in said:
            reason = reason[:at] + "…"
            break
    return shorten(reason, 80).rstrip(".") or "no reason"
