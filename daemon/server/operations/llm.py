"""estimate: what it would take to turn the LLM on."""

import time

from ....client.protocol import Json
from ....tasks.llm.assistants import ClaudeCode, Codex
from ....tasks.llm.question import DAY
from ....tasks.llm.refinement import batch_size
from ...store import refining
from ..app import App

# What benchmarks/llm.py shows, rounded up.
PROMPT_TOKENS, QUESTION_TOKENS = 100, 900
OVERHEAD = {"claude-code": ClaudeCode.overhead, "codex": Codex.overhead}
RECENT_DAYS = 30


def estimate(app: App) -> Json:
    """For each assistant that can be the LLM, the tokens for its history and for a usual day."""
    config, found = app.settings.config, {}
    for client, overhead in OVERHEAD.items():
        with app.database.read() as db:
            history = refining.tally(db, client, config.headless_counts, 0)
            since = time.time() - RECENT_DAYS * DAY
            recent = refining.tally(db, client, config.headless_counts, since)
        usual, question = recent if recent.days else history, QUESTION_TOKENS + overhead
        batches = history.prompts // batch_size(config.llm_window) + history.projects
        daily = usual.prompts * PROMPT_TOKENS + usual.conversations * question
        found[client] = {
            "prompts": history.prompts,
            "history_tokens": history.prompts * PROMPT_TOKENS + batches * question,
            "daily_tokens": daily // max(1, usual.days),
        }
    return {"assistants": found}
