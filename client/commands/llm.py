"""Offering the user's own assistant as the LLM."""

import os
import shutil

import click
import tomlkit

from ..config import load_config
from ..connection import request
from ..install.files import write_atomically
from ..paths import Paths
from ..terminal import counted, say

ASSISTANTS = {
    "claude-code": ("Claude Code", "claude", "Anthropic"),
    "codex": ("Codex", "codex", "OpenAI"),
}
OFFER = """
Your own assistant can find the memories in what you type, better than the local model does.
It would be sent your prompts, redacted, each with the end of the reply before it, and the
memories nearest to them. A conversation goes only to the assistant that it was held with:
"""
TERMS = """
That draws on your plan, under its terms, or on your API key if the assistant uses one. It is for
you to judge whether the terms allow it. At most {cap:,} tokens are spent in a day, and your
credentials are never read. `llm_provider` in the config changes your answer."""


def offer_llm(paths: Paths) -> None:
    """Asked once: either answer is written to the config."""
    config = load_config(paths.config)
    programs = {name: shutil.which(name) for name in ("claude", "codex", "node")}
    if "llm_provider" in config.model_fields_set or not (programs["claude"] or programs["codex"]):
        return
    say(OFFER)
    for client, cost in request("estimate")["assistants"].items():
        title, program, maker = ASSISTANTS[client]
        if programs[program]:
            say(f"  {title}, by running `{program}`, to {maker} or the provider that you gave it:")
            say(
                f"    about {round(cost['history_tokens'], -2):,} tokens for "
                f"{counted(cost['prompts'], 'prompt')} so far, "
                f"then {round(cost['daily_tokens'], -2):,} on a usual day"
            )
    say(TERMS.format(cap=config.llm_daily_tokens))
    agreed = click.confirm("Use your assistant for this?", default=False, err=True)
    settings = tomlkit.parse(paths.config.read_text(encoding="utf-8-sig"))
    settings["llm_provider"] = "assistant" if agreed else "off"
    if agreed:  # a service does not get this shell's PATH
        folders = (os.path.dirname(os.path.abspath(one)) for one in programs.values() if one)
        settings["llm_program_folders"] = [*dict.fromkeys([*config.llm_program_folders, *folders])]
    write_atomically(paths.config, settings.as_string())
    if agreed:
        say("It starts now, in the background. `claude-mem status` shows what it spends.")
