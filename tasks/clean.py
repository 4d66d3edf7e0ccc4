"""Separates what was said from what clients, plugins and we ourselves wrap around it."""

import re
from collections.abc import Iterator

from .admit import MAX_MESSAGE_CHARS, sanitize, without_private
from .records import FRAME_TAG

MAX_PROMPT_CHARS = 200_000  # nobody types or pastes more; plugins that prompt the model do

_WRAPPERS = (
    # Claude Code
    "system-reminder|ide_opened_file|ide_selection|ide_diagnostics|task-notification"
    "|teammate-message|command-name|command-message|command-contents|local-command-stdout"
    "|local-command-stderr|local-command-caveat|bash-input|bash-stdout|bash-stderr"
    "|bash-notification|user-prompt-submit-hook|session-start-hook|persisted-output"
    # Codex
    "|environment_context|user_instructions|turn_aborted|subagent_notification"
    "|user_shell_command|recommended_plugins"
    # Gemini CLI
    "|session_context|hook_context|state_snapshot|untrusted_context"
    # Cursor and Copilot CLI
    "|system_reminder|system_notification|attached_files|current_datetime"
    # Other memory plugins
    "|claude-mem-context|observed_from_primary_session"
)
_WRAPPER = re.compile(rf"<({_WRAPPERS})(?:\s[^<>]{{0,500}})?>")
_REPLY_WRAPPER = re.compile("<(system-reminder|oai-mem-citation)>")
_IMAGE = re.compile(r"\[Image #\d+\] ?")
_FRAME = re.compile(rf"(?:<|&lt;)({FRAME_TAG})(?:\s[^<>]{{0,500}}?)?(?:>|&gt;)")


def clean_prompt(text: str) -> str:
    """What the person wrote in a user turn; empty if it is all machine text."""
    text = _IMAGE.sub("", _without(_WRAPPER, _without(_FRAME, public(text)))).strip()
    return text if len(text) <= MAX_PROMPT_CHARS else ""


def clean_reply(text: str) -> str:
    """The assistant's own words."""
    return _without(_REPLY_WRAPPER, _without(_FRAME, public(text))).strip()


def public(text: str) -> str:
    """Call this before cutting a text: a cut could part a <private> tag from its content."""
    return without_private(sanitize(text)) if "<" in text else text


def injections(text: str) -> Iterator[str]:
    """Our own frames in a text, as we wrote them."""
    if FRAME_TAG in text:
        text = without_private(sanitize(text))
        for start, end in _elements(_FRAME, text):
            frame = text[start : min(end, start + MAX_MESSAGE_CHARS)]
            yield frame.replace("&lt;", "<").replace("&gt;", ">") if frame[0] == "&" else frame


def inside(tag: str, text: str) -> str:
    """The content of the first such element, which may be unclosed."""
    return public(text).partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def _without(opening: re.Pattern[str], text: str) -> str:
    if "<" not in text and "&lt;" not in text:
        return text
    kept, position = [], 0
    for start, end in _elements(opening, text):
        kept.append(text[position:start])
        position = end
    return "".join([*kept, text[position:]])


def _elements(opening: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    """The span of each element. One that is not closed runs to the end of the text."""
    position = 0
    while tag := opening.search(text, position):
        start, position = tag.span()
        if text[start - 1 : start] == "`" and text[position : position + 1] == "`":
            continue  # a tag in backticks is being talked about
        closing = f"&lt;/{tag[1]}&gt;" if tag[0].startswith("&") else f"</{tag[1]}>"
        end = text.find(closing, position)
        position = len(text) if end < 0 else end + len(closing)
        yield start, position
