"""A conversation in a Claude.ai data export."""

from dataclasses import dataclass

from ..records import PASTED
from .fields import Record, mappings, name, prose, seconds, string
from .reader import Reader

_UNSUPPORTED_BLOCK = "```\nThis block is not supported on your current device yet.\n```"


@dataclass
class ClaudeAi(Reader):
    client = "claude-ai"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "chat_messages" in record and bool(name(record.get("uuid")))

    def read(self, record: Record) -> None:
        self.session = name(record.get("uuid"))
        self.note_time(record.get("created_at"))
        messages = mappings(record.get("chat_messages"))
        abandoned = _abandoned(messages, name(record.get("current_leaf_message_uuid")))
        self.take_back(id + part for id in abandoned for part in ("", PASTED))
        for message in messages:
            if name(message.get("uuid")) in abandoned:
                continue
            self.note_time(message.get("created_at"))
            text = prose(message.get("content")) or string(message.get("text"))
            id = name(message.get("uuid")) or self.next_id()
            if message.get("sender") == "human":
                self.say(id, "prompt", text)
            elif message.get("sender") == "assistant":
                self.say(id, "reply", text.replace(_UNSUPPORTED_BLOCK, ""))


def _abandoned(messages: list[Record], leaf: str) -> dict[str, str]:
    """The messages that an edit or a retry left behind, each to its parent."""
    latest = sorted(messages, key=lambda message: seconds(message.get("created_at")) or 0)
    parents = {name(m.get("uuid")): name(m.get("parent_message_uuid")) for m in latest}
    if not all(map(all, parents.items())) and not any(p in parents for p in parents.values() if p):
        return {}  # older exports are plain lists
    leaf = leaf if leaf in parents else next(reversed(parents), "")
    while leaf in parents:
        leaf = parents.pop(leaf)
    return parents
