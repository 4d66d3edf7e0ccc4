"""Choosing the optional LLM, and asking it within the daily cap."""

import datetime
import os
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ...client.paths import assistant_folders, transcript_folders
from ...tasks.llm.assistants import Assistant, ClaudeCode, Codex
from ...tasks.llm.providers import Anthropic, OpenAi
from ...tasks.llm.question import BadAnswer, Question, Unavailable
from ...tasks.queue import Blocked
from ..capture.settings import Settings
from ..store import meta
from ..store.database import Connection, Database

PAUSE_SECONDS = 600
LEAST_ANSWER_TOKENS = 1000
CUT_OFF = (
    "the LLM's answer was cut off. Raise `llm_window` for a model that thinks at length, or "
    "lower it to the window of your server"
)


def tokens_today(db: Connection) -> int:
    return int(meta.get(db, "llm_tokens", 0)) if meta.get(db, "llm_day") == _today() else 0


@dataclass(frozen=True)
class Llm:
    database: Database
    settings: Settings

    @property
    def window(self) -> int:
        """The tokens that one question and its answer may take."""
        return min(self.settings.config.llm_window, self.settings.config.llm_daily_tokens)

    def recipient(self, client: str, transcript: str | None) -> str | None:
        """Who may be shown a conversation."""
        config = self.settings.config
        if config.llm_provider != "assistant":
            return None if config.llm_provider == "off" else config.llm_provider
        if config.llm_assistant != "same":
            return config.llm_assistant
        # Another profile may be another account, such as an employer's.
        folders = _own_folders().get(client, ())
        return client if (transcript or "").startswith(folders) else None

    def ask(self, question: Question, recipient: str | None = None) -> str:
        provider = self._provider(recipient or self.settings.config.llm_provider)
        sent = question.tokens * 3 // 2 + provider.overhead  # our count is only an estimate
        # Counted before the call and corrected after it, so that a crash cannot overrun the cap.
        with self.database.write(durable=True, bookkeeping=True) as db:
            left = self.settings.config.llm_daily_tokens - tokens_today(db) - sent
            if left < min(question.answer_tokens, LEAST_ANSWER_TOKENS):
                reason = "`llm_daily_tokens` is spent; the work goes on tomorrow"
                raise Blocked(reason, PAUSE_SECONDS)
            room = min(question.answer_tokens, left, max(self.window - question.tokens, 100))
            _spend(db, spent := sent + room)
        try:
            reply = provider.complete(replace(question, answer_tokens=room))
            spent = reply.tokens or min(spent, sent + len(reply.text))
        except Unavailable as error:
            spent = spent if error.may_be_billed else 0
            raise Blocked(str(error), error.seconds) from error
        finally:
            with self.database.write(bookkeeping=True) as db:
                _spend(db, spent - sent - room)
        if reply.cut_off:
            raise BadAnswer(CUT_OFF)
        return reply.text

    def _provider(self, name: str) -> Anthropic | OpenAi | Assistant:
        config = self.settings.config
        model, url, schema = config.llm_model, config.llm_base_url, config.llm_json_schema
        match name:
            case "claude-code":
                return ClaudeCode(model, config.llm_program_folders)
            case "codex":
                return Codex(config.llm_codex_model, config.llm_program_folders)
            case "anthropic":
                return Anthropic(model, url, self._key(os.getenv("ANTHROPIC_API_KEY", "")), schema)
            case "openai":
                return OpenAi(model, url, self._key(""), schema, config.llm_limit_field)
        raise Blocked("an assistant is asked about its conversations alone", PAUSE_SECONDS)

    def _key(self, otherwise: str) -> str:
        file = self.settings.config.llm_key_file
        try:
            return Path(file).read_text(encoding="utf-8-sig").strip() if file else otherwise
        except (OSError, ValueError) as error:
            raise Blocked("cannot read `llm_key_file` as UTF-8 text", PAUSE_SECONDS) from error


@cache
def _own_folders() -> dict[str, tuple[str, ...]]:
    """Where the assistants that we would run write their transcripts."""
    return {
        client: tuple(
            os.path.join(os.path.realpath(one), "")
            for one in transcript_folders()
            if one.parent == assistant_folders()[client]
        )
        for client in ("claude-code", "codex")
    }


def _spend(db: Connection, tokens: int) -> None:
    meta.put(db, "llm_tokens", max(0, tokens_today(db) + tokens))
    meta.put(db, "llm_day", _today())


def _today() -> str:
    return datetime.date.today().isoformat()
