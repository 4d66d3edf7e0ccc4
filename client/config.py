"""config.toml: its keys, their meaning and their checks."""

import difflib
import json
import os
import textwrap
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from .errors import MemError
from .syntax import explained

DEFAULT_EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"


def _full_path(path: str) -> str:
    if not os.path.isabs(expanded := os.path.expanduser(path.strip())):
        raise ValueError(f"{path!r} should be a full path, starting with / or ~/")
    return expanded


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("an entry is empty")
    return text.strip()


def _name_or_folder(text: str) -> str:
    return os.path.expanduser(os.path.expandvars(_not_blank(text)))


Model = Annotated[str, AfterValidator(lambda name: os.path.expanduser(name.strip()))]
Weight = Annotated[float, Field(ge=0, le=1)]


class Config(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True
    )

    watch_folders: list[Annotated[str, AfterValidator(_full_path)]] = []
    """Folders of transcripts to watch, beside those of the assistants themselves."""
    forbidden_keywords: list[Annotated[str, AfterValidator(_not_blank)]] = []
    """A message that holds one of these, in any letter case, is not stored."""
    local_projects: list[Annotated[str, AfterValidator(_name_or_folder)]] = []
    """Projects that are neither sent to a linked folder nor taken from it: names as
    `claude-mem projects` gives them, or folders, each with all the projects below it."""
    headless_counts: bool = False
    """Treat the prompts of headless runs, such as `claude -p`, as your own words. Otherwise they
    can be searched, but make no memories."""
    embedding_model: Annotated[Model, Field(min_length=1)] = DEFAULT_EMBEDDER
    """A sentence-transformers model: a hub name, or a folder's full path. After a change,
    everything is embedded again in the background."""
    reranker_model: Model = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
    """The cross-encoder that orders explicit searches. "" turns it off."""

    brief: bool = True
    """Inject the project's brief when a conversation starts, and after compaction."""
    recall_on_prompt: bool = True
    """Inject what is relevant to each prompt."""
    recall_on_failure: bool = True
    """Inject the cure, if one is known, when a shell command fails."""
    receipt: bool = True
    """Show a line that says what was injected."""
    max_items: Annotated[int, Field(ge=1, le=50)] = 5
    """The most items in one injection."""
    max_tokens: Annotated[int, Field(ge=100, le=2000)] = 600
    """The most tokens in one injection."""
    brief_tokens: Annotated[int, Field(ge=100, le=2000)] = 540
    """The most tokens in the brief. If you set `max_items` or `max_tokens`, they bound the brief
    too."""
    relevance_floor: Weight = 0.25
    """How likely it must be that an item helps with a prompt. Higher is quieter."""

    freshness_weight: Weight = 0.15
    """The most that being recent adds to a score. 1 is about a standard deviation."""
    importance_weight: Weight = 0.2
    """The most that importance adds to a memory's score."""
    use_weight: Weight = 0.1
    """The most that being asked for or said again adds to a memory's score. It is taken away
    from one that is unused for `cool_after_days`."""
    cool_after_days: Annotated[int, Field(ge=1)] = 30
    """A memory that was unused for this long ranks a little lower."""
    archive_after_days: Annotated[int, Field(ge=1)] = 180
    """A memory of low importance that was unused for this long is archived. Decisions, pinned
    memories and those with a key are not."""
    quiet_minutes: Annotated[float, Field(ge=0)] = 30
    """A conversation that was silent for this long is summarized."""
    backups: Annotated[int, Field(ge=0, le=100)] = 3
    """How many backups to keep. 0 makes none."""

    llm_provider: Literal["off", "assistant", "anthropic", "openai"] = "off"
    """Send your redacted prompts to a large model, which finds the memories in them. "assistant"
    runs your own `claude` or `codex`, on your plan. "openai" is any OpenAI-compatible server."""
    llm_assistant: Literal["same", "claude-code", "codex"] = "same"
    """With "same", a conversation goes only to the assistant that it was held with. Name one, and
    every conversation goes there."""
    llm_program_folders: list[Annotated[str, AfterValidator(_full_path)]] = []
    """Where `claude`, `codex` and `node` are, for a daemon that lacks your shell's PATH."""
    llm_model: str = "claude-haiku-4-5"
    """The model that the server or Claude Code is to use."""
    llm_codex_model: str = ""
    """The model that Codex is to use. "" leaves that to Codex's own settings."""
    llm_base_url: str = ""
    """The server's address, such as "http://127.0.0.1:11434/v1". Needed for "openai"."""
    llm_key_file: Annotated[str, AfterValidator(lambda path: path and _full_path(path))] = ""
    """A file that holds the API key. Without it, "anthropic" takes ANTHROPIC_API_KEY from the
    daemon's environment."""
    llm_daily_tokens: Annotated[int, Field(ge=0)] = 200_000
    """The most tokens to spend in a day, sent and received."""
    llm_window: Annotated[int, Field(ge=2048)] = 16_000
    """The most tokens in one question with its answer, which may take half. Lower it to a local
    server's window; raise it for a model that thinks at length."""
    llm_limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    """What an "openai" server calls the limit of an answer. OpenAI's reasoning models want
    "max_completion_tokens"."""
    llm_json_schema: bool = True
    """Have the server hold its answers to a schema. Turn it off for one that refuses that."""


def load_config(path: Path) -> Config:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return Config.model_validate(tomllib.loads(text))
    except FileNotFoundError:
        return Config()
    except ValidationError as error:
        problem = _explain(error)
    except UnicodeDecodeError:
        problem = "it is not UTF-8 text. Save it as UTF-8"
    except tomllib.TOMLDecodeError as error:
        problem = f"cannot read it as TOML: {explained(error, text)}"
    except (OSError, RecursionError) as error:
        problem = f"cannot read it as TOML: {error}"
    raise MemError("config", f"{path}: {problem}.")


def template() -> str:
    """Every key, explained, with its default commented out."""
    blocks = ["# claude-mem. Remove the # before a key to change it; changes apply at once."]
    for key, field in Config.model_fields.items():
        words = " ".join((field.description or "").split())
        lines = [*textwrap.wrap(words, 88), f"{key} = {json.dumps(field.default)}"]
        blocks.append("\n".join(f"# {line}" for line in lines))
    return "\n\n".join(blocks) + "\n"


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = str(first["loc"][0])
    if first["type"] != "extra_forbidden":
        return f"wrong value for `{key}`: {first['msg'].removeprefix('Value error, ')}"
    if isinstance(first["input"], dict):
        keys = ", ".join(f"`{key}.{inner}`" for inner in first["input"]) or f"`{key}`"
        return f"unknown key {keys}. This file has no [sections]"
    close = difflib.get_close_matches(key.lower(), Config.model_fields, n=1)
    return f"unknown key `{key}`. " + (f"The nearest is `{close[0]}`" if close else "Remove it")
