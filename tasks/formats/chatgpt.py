"""A conversation in a ChatGPT data export: a tree of messages, and the leaf that is shown."""

import re
from dataclasses import dataclass

from ..clean import public
from ..records import PASTED
from .fields import Record, mapping, name, prose
from .reader import Reader

_CITATION = re.compile(r"\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【[\d:]+†[^【】]*】")


@dataclass
class ChatGpt(Reader):
    client = "chatgpt"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "mapping" in record and bool(name(record.get("conversation_id") or record.get("id")))

    def read(self, record: Record) -> None:
        self.session = name(record.get("conversation_id") or record.get("id"))
        self.note_time(record.get("create_time"))
        nodes, shown = dict(mapping(record.get("mapping"))), []
        key = name(record.get("current_node"))
        key = key if key in nodes else next(reversed(nodes), "")
        while key in nodes:
            shown.append((key, node := mapping(nodes.pop(key))))
            key = name(node.get("parent"))
        self.take_back(self.unique(key) + part for key in nodes for part in ("", PASTED))
        for key, node in reversed(shown):
            self._read_message(self.unique(key), mapping(node.get("message")))

    def _read_message(self, id: str, message: Record) -> None:
        content, role = mapping(message.get("content")), mapping(message.get("author")).get("role")
        if (
            content.get("content_type") not in ("text", "multimodal_text")
            or message.get("recipient") not in ("all", None)
            or mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")
        ):
            return
        self.note_time(message.get("create_time"))
        text = prose(content.get("parts"))  # with the words of a voice message
        if role == "user":
            self.say(id, "prompt", text)
        elif role == "assistant":
            self.say(id, "reply", _CITATION.sub("", public(text)))
