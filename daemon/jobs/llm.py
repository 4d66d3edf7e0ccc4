"""Asking the optional LLM, within the daily cap."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path

from ...tasks.llm.providers import Endpoint, Question, Unavailable, complete
from ...tasks.queue import Blocked
from ..capture.settings import Settings
from ..store import meta
from ..store.database import Connection, Database

PAUSE_SECONDS = 600


def tokens_today(db: Connection) -> int:
    return int(meta.get(db, "llm_tokens", 0)) if meta.get(db, "llm_day") == _today() else 0


@dataclass(frozen=True)
class Llm:
    database: Database
    settings: Settings

    def ask(self, question: Question) -> str | None:
        """The answer, or None for a refusal or one that was cut off."""
        endpoint = self._endpoint()
        # Counted before the call and corrected after it, so that a crash cannot overrun the cap.
        with self.database.write(durable=True, bookkeeping=True) as db:
            if tokens_today(db) + question.most_tokens > self.settings.config.llm_daily_tokens:
                raise Blocked(
                    "`llm_daily_tokens` is spent; the work goes on tomorrow", PAUSE_SECONDS
                )
            _spend(db, question.most_tokens)
        spent = question.most_tokens
        try:
            answer, used = complete(endpoint, question)
            spent = used or spent
            return answer
        except Unavailable as error:
            spent = spent if error.may_be_billed else 0
            raise Blocked(str(error), PAUSE_SECONDS) from error
        finally:
            with self.database.write(bookkeeping=True) as db:
                _spend(db, spent - question.most_tokens)

    def _endpoint(self) -> Endpoint:
        config = self.settings.config
        key = os.environ.get("ANTHROPIC_API_KEY", "") if config.llm_provider == "anthropic" else ""
        if config.llm_key_file:
            try:
                key = Path(config.llm_key_file).read_text(encoding="utf-8-sig").strip()
            except (OSError, ValueError) as error:
                raise Blocked("cannot read `llm_key_file` as UTF-8 text", PAUSE_SECONDS) from error
        return Endpoint(config.llm_provider, config.llm_model, config.llm_base_url, key)


def _spend(db: Connection, tokens: int) -> None:
    meta.put(db, "llm_tokens", max(0, tokens_today(db) + tokens))
    meta.put(db, "llm_day", _today())


def _today() -> str:
    return datetime.date.today().isoformat()
