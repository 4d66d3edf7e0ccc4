"""One question to Anthropic's API or to an OpenAI-compatible server."""

import json
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from typing import Any

from ..text.tokens import count_tokens


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    base_url: str
    key: str = field(repr=False)


@dataclass(frozen=True)
class Question:
    instructions: str
    material: str  # JSON, so that the user's text cannot pass for instructions
    schema: dict[str, Any]
    answer_tokens: int
    seconds: float

    @property
    def most_tokens(self) -> int:
        sent = count_tokens(self.instructions + self.material + json.dumps(self.schema))
        return sent * 3 // 2 + self.answer_tokens


class Unavailable(Exception):
    """The server cannot be asked for now."""

    def __init__(self, reason: str, may_be_billed: bool = False) -> None:
        super().__init__(reason)
        self.may_be_billed = may_be_billed


def complete(endpoint: Endpoint, question: Question) -> tuple[str | None, int]:
    """The answer if it is whole, and the tokens that the server counted."""
    return (_anthropic if endpoint.provider == "anthropic" else _openai)(endpoint, question)


def _anthropic(endpoint: Endpoint, question: Question) -> tuple[str | None, int]:
    try:
        import anthropic
    except ImportError as error:
        raise Unavailable("the anthropic SDK is missing; install the `llm` extra") from error
    if not endpoint.key:
        raise Unavailable("there is no API key; set `llm_key_file`")
    address = endpoint.base_url or "https://api.anthropic.com"
    try:
        with anthropic.Anthropic(
            api_key=endpoint.key, base_url=address, max_retries=0, timeout=question.seconds
        ) as client:
            reply = client.messages.create(
                model=endpoint.model,
                max_tokens=question.answer_tokens,
                system=question.instructions,
                messages=[{"role": "user", "content": question.material}],
                output_config={"format": {"type": "json_schema", "schema": question.schema}},
            )
    except anthropic.APIStatusError as error:
        raise _refused(error.status_code) from error
    except anthropic.APIConnectionError as error:
        raise _unreachable(isinstance(error, anthropic.APITimeoutError)) from error
    text = "".join(block.text for block in reply.content if block.type == "text")
    used = reply.usage.input_tokens + reply.usage.output_tokens
    return text if reply.stop_reason == "end_turn" else None, used


def _openai(endpoint: Endpoint, question: Question) -> tuple[str | None, int]:
    if not endpoint.base_url.startswith(("http://", "https://")):
        raise Unavailable("set `llm_base_url` to the server's http:// or https:// address")
    body = {
        "model": endpoint.model,
        "max_tokens": question.answer_tokens,
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.material},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "schema": question.schema},
        },
    }
    request = urllib.request.Request(
        endpoint.base_url.rstrip("/") + "/chat/completions",
        json.dumps(body).encode(),
        {"Content-Type": "application/json"},
    )
    if endpoint.key:
        request.add_unredirected_header("Authorization", f"Bearer {endpoint.key}")
    try:
        with urllib.request.urlopen(request, timeout=question.seconds) as response:
            reply = json.loads(response.read(2**22))
    except urllib.error.HTTPError as error:
        raise _refused(error.code) from error
    except OSError as error:
        raise _unreachable(isinstance(error, TimeoutError)) from error
    choice, used = reply["choices"][0], (reply.get("usage") or {}).get("total_tokens", 0)
    return choice["message"]["content"] if choice["finish_reason"] == "stop" else None, int(used)


def _refused(status: int) -> Unavailable:
    return Unavailable(f"the LLM's server answered {status}; check its key, model and limits")


def _unreachable(timed_out: bool) -> Unavailable:
    return Unavailable("the LLM's server does not answer; check `llm_base_url`", timed_out)
