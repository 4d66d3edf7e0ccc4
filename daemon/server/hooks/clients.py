"""What sets each client's hooks apart."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....client.protocol import Json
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
_CURSOR_EVENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "stop": "pause",
    "preCompact": "end",
    "sessionEnd": "end",
    "postToolUseFailure": "command",
}


@dataclass(frozen=True)
class Client:
    moments: Mapping[str, Moment]
    brief_with_first_prompt: bool = False
    compacts_silently: bool = False  # no start follows, so only its transcript tells
    context_key: str = ""  # of a client that takes the text alone, at the top of the reply

    def reply(self, event: str, text: str, receipt: str | None) -> Json:
        if self.context_key:
            return {self.context_key: text}
        output = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
        return output | ({"systemMessage": receipt} if receipt else {})


CLIENTS = {
    "claude-code": Client({**_CLAUDE_EVENTS, "PostToolUseFailure": "command"}),
    "codex": Client({**_CLAUDE_EVENTS, "PostToolUse": "command"}),
    # Headless, Gemini CLI glues what a start injects to the prompt, and then loses the prompt.
    "gemini": Client(_GEMINI_EVENTS, brief_with_first_prompt=True, compacts_silently=True),
    # Our plugin words OpenCode's events as Claude Code's, and can only add to a prompt or a result.
    "opencode": Client(
        {**_CLAUDE_EVENTS, "PostToolUseFailure": "command"},
        brief_with_first_prompt=True,
        compacts_silently=True,
        context_key="additionalContext",
    ),
    "copilot": Client(
        {**_CLAUDE_EVENTS, "PostToolUse": "command"},
        compacts_silently=True,
        context_key="additionalContext",
    ),
    "cursor": Client(_CURSOR_EVENTS, context_key="additional_context"),
}
