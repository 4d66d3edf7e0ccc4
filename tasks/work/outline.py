"""The structure of a text in Markdown: its headings, list items and paragraphs."""

import re
from dataclasses import dataclass
from typing import Literal

from ..text.sentences import whole_sentences
from ..text.terms import UNSPACED_CHARACTER, terms

LONGEST_TEXT = 20_000

_CODE = re.compile(r"^[ \t]*```.*?(^[ \t]*```|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^\s()]{1,500}\)")
_HEADING = re.compile(r"#{1,6} +(?:\d+[.)] +)?(.+)|\*\*(?:\d+\. )?([^*]+)\*\*[:：]?$")
_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)、]) +(?:\[[ x]\] )?(.+)")
_NO_PROSE = re.compile(r"[|>]|[\W_]*$|.*─{3}|::\w")  # tables, quotations, rules and directives
_DECORATION = re.compile(r"^\*\*\d+\. |^[^\w`'\"“(\[@#./~「-]+")
_BOLD = re.compile(r"(`[^`]*`)|\*\*")  # but not within code
_NAMED_AGAIN = re.compile(r"(?<!\S)(\S{1,200}\.\w{1,8})(?:(?:,|,? and) \1(?![\w/]))+")


@dataclass(frozen=True, slots=True)
class Block:
    kind: Literal["heading", "item", "detail", "paragraph"]  # a detail is set in, below an item
    text: str

    @property
    def sentences(self) -> list[str]:
        return whole_sentences(self.text)


def outline(text: str) -> list[Block]:
    """One block a line, without code, tables and markup."""
    lines = unlinked(_CODE.sub("", text[:LONGEST_TEXT])).splitlines()
    return [_block(line) for line in lines if not _NO_PROSE.match(line.strip())]


def unlinked(text: str) -> str:
    """With the words of each link in its place. Links to several lines of a file name it once."""
    return _NAMED_AGAIN.sub(r"\1", _LINK.sub(r"\1", text)) if "](" in text else text


def substance(text: str) -> int:
    """How many different words with a meaning a text has."""
    found = {term for term in terms(text) if not term.isdigit()}
    # Each Chinese character is a term, alone and paired with the next: four terms to a word.
    return round(sum(0.3 if UNSPACED_CHARACTER.match(term) else 1 for term in found))


def announces(sentence: str) -> bool:
    return sentence.endswith((":", "："))


def asks(sentence: str) -> bool:
    return sentence.endswith(("?", "？"))


def _block(line: str) -> Block:
    text = line.strip()
    if heading := _HEADING.match(text):
        return Block("heading", _plain(heading[1] or heading[2]))
    item = _ITEM.match(text)
    kind: Literal["item", "paragraph"] = "item" if item else "paragraph"
    return Block("detail" if line[0].isspace() else kind, _plain(item[1] if item else text))


def _plain(text: str) -> str:
    return _BOLD.sub(r"\1", _DECORATION.sub("", text)).strip()
