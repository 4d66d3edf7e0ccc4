"""What sets each client's hooks apart."""

from collections.abc import Mapping
from dataclasses import dataclass

from .events import Moment

_CLAUDE_EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "pause",
    "PreCompact": "end",
    "SessionEnd": "end",
}
_GEMINI_EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "AfterAgent": "pause",
    "PreCompress": "pause",  # fires before every request, whether or not it compresses
    "SessionEnd": "end",
    "AfterTool": "command",
}


@dataclass(frozen=True)
class Client:
    moments: Mapping[str, Moment]
    brief_with_first_prompt: bool = False
    compacts_silently: bool = False  # no start follows, so only its transcript tells


CLIENTS = {
    "claude-code": Client({**_CLAUDE_EVENTS, "PostToolUseFailure": "command"}),
    "codex": Client({**_CLAUDE_EVENTS, "PostToolUse": "command"}),
    # Headless, Gemini CLI glues what a start injects to the prompt, and then loses the prompt.
    "gemini": Client(_GEMINI_EVENTS, brief_with_first_prompt=True, compacts_silently=True),
}
