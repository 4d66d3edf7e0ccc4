"""One question to Anthropic's API or to an OpenAI-compatible server."""

import json
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import ClassVar

from .question import DAY, BadAnswer, Question, Reply, Unavailable, quotable

WRONG_REQUEST = (400, 404, 413, 422)  # asking again soon would change nothing


@dataclass(frozen=True)
class Server:
    model: str
    base_url: str
    key: str = field(repr=False)
    takes_schema: bool

    overhead: ClassVar[int] = 0

    def instructions(self, question: Question) -> str:
        return question.instructions if self.takes_schema else question.instructions_with_schema

    def refused(self, status: int, body: str, question: Question) -> Unavailable:
        try:
            body = str(json.loads(body)["error"]["message"])
        except (ValueError, LookupError, TypeError):
            body = body.partition("<")[0]  # a proxy's HTML says no more than its status
        reason = quotable(body.replace(self.key, "KEY") if self.key else body, question)
        answered = f"the LLM's server answered {status} ({reason})"
        if status in WRONG_REQUEST:
            advice = "check `llm_model`, `llm_limit_field`, `llm_json_schema` and `llm_window`"
            return Unavailable(f"{answered}; {advice}", DAY)
        return Unavailable(f"{answered}; check its key and limits")


@dataclass(frozen=True)
class Anthropic(Server):
    def complete(self, question: Question) -> Reply:
        try:
            import anthropic
        except ImportError as error:
            raise Unavailable("the anthropic SDK is missing; install the `llm` extra") from error
        if not self.key:
            raise Unavailable("there is no API key; set `llm_key_file`")
        address = self.base_url or "https://api.anthropic.com"
        try:
            with anthropic.Anthropic(
                api_key=self.key, base_url=address, max_retries=0, timeout=question.seconds
            ) as client:
                reply = client.messages.create(
                    model=self.model,
                    max_tokens=question.answer_tokens,
                    system=self.instructions(question),
                    messages=[{"role": "user", "content": question.material}],
                    output_config={"format": {"type": "json_schema", "schema": question.schema}}
                    if self.takes_schema
                    else anthropic.omit,
                )
        except anthropic.APIStatusError as error:
            raise self.refused(error.status_code, error.response.text, question) from error
        except anthropic.APIConnectionError as error:
            raise _unreachable(isinstance(error, anthropic.APITimeoutError)) from error
        text = "".join(block.text for block in reply.content if block.type == "text")
        return Reply(
            text if reply.stop_reason == "end_turn" else "",
            reply.usage.input_tokens + reply.usage.output_tokens,
            cut_off=reply.stop_reason in ("max_tokens", "model_context_window_exceeded"),
        )


@dataclass(frozen=True)
class OpenAi(Server):
    limit_field: str

    def complete(self, question: Question) -> Reply:
        if not self.base_url.startswith(("http://", "https://")):
            raise Unavailable("set `llm_base_url` to the server's http:// or https:// address")
        try:
            with urllib.request.urlopen(self._request(question), timeout=question.seconds) as sent:
                body = sent.read(2**22)
        except urllib.error.HTTPError as error:
            body = error.read(2**16)
            raise self.refused(error.code, body.decode(errors="replace"), question) from error
        except (OSError, HTTPException) as error:
            raise _unreachable(isinstance(error, TimeoutError)) from error
        try:
            reply = json.loads(body)
            choice, used = reply["choices"][0], (reply.get("usage") or {}).get("total_tokens", 0)
            text, end = choice["message"]["content"] or "", choice["finish_reason"]
        except (ValueError, LookupError, TypeError) as error:
            raise BadAnswer("the server's answer is no chat completion") from error
        return Reply(text if end == "stop" else "", int(used), cut_off=end == "length")

    def _request(self, question: Question) -> urllib.request.Request:
        schema = {
            "type": "json_schema",
            "json_schema": {"name": "answer", "schema": question.schema},
        }
        body = {
            "model": self.model,
            self.limit_field: question.answer_tokens,
            "messages": [
                {"role": "system", "content": self.instructions(question)},
                {"role": "user", "content": question.material},
            ],
            "response_format": schema if self.takes_schema else {"type": "json_object"},
        }
        request = urllib.request.Request(
            self.base_url.rstrip("/") + "/chat/completions",
            json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        if self.key:
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        return request


def _unreachable(timed_out: bool) -> Unavailable:
    return Unavailable("the LLM's server does not answer; check `llm_base_url`", billed=timed_out)
