"""What one of Claude Code's notes says: a Markdown file of one fact, with front matter."""

import re

from .clean import clean_reply
from .records import MemoryType, Statement
from .text.tokens import count_tokens, shorten

NOTE_TOKENS = 150
CONFIDENCE = 0.8
TYPES: dict[str, MemoryType] = {"user": "preference", "feedback": "preference"}
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)


def read_note(content: str) -> Statement | None:
    front = _FRONT_MATTER.match(content)
    head, body = (front[1], content[front.end() :]) if front else ("", content)
    text = " ".join(re.sub(r"(?m)^#+ ", "", clean_reply(body)).replace("**", "").split())
    if not 0 < count_tokens(text) <= NOTE_TOKENS and (about := _field(head, "description")):
        text = f"{about.rstrip('.。')}: {text}" if text else about
    type = TYPES.get(_field(head, "type"), "fact")
    return Statement(shorten(text, NOTE_TOKENS), type, confidence=CONFIDENCE) if text else None


def _field(head: str, name: str) -> str:
    """A YAML scalar at any depth, which may go on in the lines below it."""
    found = re.search(rf"(?m)^( *){name}: *(?:[>|][+-]?)?(.*(?:\n\1 +.*)*)", head)
    return " ".join(found[2].split()).strip("\"'") if found else ""
