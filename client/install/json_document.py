"""JSON, with comments where the assistant allows them."""

import json
import re
from typing import Any, NamedTuple

from ..protocol import Json
from ..syntax import explained
from .document import Document, Keys

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]++|\\.)*+")|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_NEXT_TOKEN = re.compile(r"[^\s,:]")
_decode = json.JSONDecoder().raw_decode


class Span(NamedTuple):
    """Where a value is in the text. In an object, its member begins earlier, with the key."""

    member: int
    start: int
    end: int


class JsonDocument(Document):
    def __init__(self, text: str, *, comments: bool, empties: dict[str, str]) -> None:
        """`empties` is how each container that `put` found empty was written, for `remove`."""
        super().__init__(text)
        self._comments, self._empties = comments, empties
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._indent = indented[1] if indented else "  "

    def data(self) -> Json:
        try:
            found = json.loads(bare) if (bare := self._bare(self.text)).strip() else {}
        except json.JSONDecodeError as error:
            raise ValueError(explained(error, error.doc)) from error
        if not isinstance(found, dict):
            raise ValueError("it should hold one JSON object")
        return found

    def put(self, keys: Keys, value: Any) -> None:
        if span := self._find(keys):
            self._splice(span.start, span.end, self._written(value, self._margin(span.member)))
        elif not keys:
            self._empties[str(keys)] = ""
            self._splice(0, 0, self._written(value, "") + self.newline)
        elif parent := self._find(keys[:-1]):
            self._append(keys, parent, value)
        else:
            self.put(keys[:-1], [value] if isinstance(keys[-1], int) else {keys[-1]: value})

    def remove(self, keys: Keys) -> None:
        self._cut(keys)
        parent = self._find(above := keys[:-1])
        assert parent
        if not self._is_blank(parent):
            return
        if (before := self._empties.pop(str(above), None)) is None and above:
            self.remove(above)
        elif before == "":  # there was no document at all
            rest = self.text[parent.end :].removeprefix(self.newline)
            self.text = self.text[: parent.start] + rest
        else:
            self._splice(parent.start, parent.end, before or "{}")

    def was_empty(self) -> bool:
        return str(()) in self._empties

    def _append(self, keys: Keys, parent: Span, value: Any) -> None:
        label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
        source, outer = self.text[parent.start : parent.end], self._margin(parent.member)
        last = next(reversed(_children(self._bare(self.text), parent).values()), None)
        margin = self._margin(last.member) if last else outer + self._indent
        member = self.newline + margin + label + self._written(value, margin)
        if self._is_blank(parent):
            self._empties[str(keys[:-1])] = source
            return self._splice(parent.start + 1, parent.end - 1, member + self.newline + outer)
        if "\n" not in source:
            member = f" {label}{json.dumps(value, ensure_ascii=False)}"
        after_comments = parent.start + len(source[:-1].rstrip())
        self._splice(after_comments, after_comments, member)
        if last:
            self._splice(last.end, last.end, ",")

    def _cut(self, keys: Keys) -> None:
        """Take out a member with the space before it and one comma, and no comment around it."""
        bare, parent, span = self._bare(self.text), self._find(keys[:-1]), self._find(keys)
        assert parent and span
        if (comma := bare.find(",", span.end, _next_token(bare, span.end))) >= 0:
            self._splice(comma, comma + 1, "")
        start = len(self.text[: span.member].rstrip())
        after_line_comment = self._bare(self.text[:start] + "?").endswith(" ")
        if after_line_comment and self.text[span.end] not in "\r\n":  # it would swallow the rest
            start += self.text[start : span.member].rfind("\n") + 1
        self._splice(start, span.end, "")
        if comma < 0 and (before := bare[: span.member].rstrip()).endswith(","):
            self._splice(len(before) - 1, len(before), "")

    def _find(self, keys: Keys) -> Span | None:
        if not (bare := self._bare(self.text)).strip():
            return None
        start = _next_token(bare, 0)
        span: Span | None = Span(start, start, len(bare.rstrip()))
        for key in keys:
            span = span and _children(bare, span).get(key)
        return span

    def _bare(self, text: str) -> str:
        """The text with spaces for its comments, so that positions are the same in both."""
        if not self._comments:
            return text
        return _STRING_OR_COMMENT.sub(lambda one: one[1] or re.sub(".", " ", one[0]), text)

    def _is_blank(self, span: Span) -> bool:
        return not self.text[span.start + 1 : span.end - 1].strip()

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _written(self, value: Any, margin: str) -> str:
        text = json.dumps(value, indent=self._indent, ensure_ascii=False)
        return text.replace("\n", self.newline + margin)

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]


def _children(bare: str, container: Span) -> dict[str | int, Span]:
    found: dict[str | int, Span] = {}
    end = container.start + 1
    while (member := _next_token(bare, end)) < container.end - 1:
        key: str | int = len(found)
        start = member
        if bare[container.start] == "{":
            key, end = _decode(bare, member)
            start = _next_token(bare, end)
        end = _decode(bare, start)[1]
        found.pop(key, None)  # of two members with one key, the later counts
        found[key] = Span(member, start, end)
    return found


def _next_token(bare: str, at: int) -> int:
    token = _NEXT_TOKEN.search(bare, at)
    return token.start() if token else len(bare)
