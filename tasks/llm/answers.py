"""The shape that an answer must have."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from .question import BadAnswer

_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCE = re.compile(r"\A```\w*|```\Z")


def _make_strict_and_short(schema: dict[str, Any]) -> None:
    """Some providers take no other schema, and every word of it is paid for."""
    schema |= {"required": list(schema["properties"]), "additionalProperties": False}
    for part in (schema, *schema["properties"].values()):
        for key in ("title", "default", "description"):
            part.pop(key, None)


class Shape(BaseModel):
    model_config = ConfigDict(json_schema_extra=_make_strict_and_short)

    @classmethod
    def read(cls, answer: str) -> Self:
        """A model that is not held to the schema may think aloud first, or add a code fence."""
        try:
            return cls.model_validate_json(_FENCE.sub("", _THINKING.sub("", answer).strip()))
        except ValidationError as error:
            raise BadAnswer("the LLM's answer is not the JSON that was asked for") from error
