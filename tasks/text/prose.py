"""What a person wrote, apart from what they pasted."""

import re
from dataclasses import dataclass

from .sentences import sentence_spans, whole_sentences
from .terms import UNSPACED, UNSPACED_CHARACTER

# People speak before and after what they paste, so the middle of a long message is not read.
HEAD, TAIL = 3000, 600

_FENCED = re.compile(r"```.*?(```|\Z)|<([a-z][\w-]*)>.*?</\2>", re.DOTALL)
_PASTED_LINE = re.compile(
    r"""^\s*([>$❯›⏺⎿●✓✔✗✅❌⚠|+{}\[\]<]|//|\#|@@|at\s\S+[(:]|File\s"|Traceback|\d+\s*[|→]|\d{4}-\d\d-\d\d)
    |^\s*((?![a-z])\w*(Error|Exception)|ERROR|WARN(ING)?|INFO|DEBUG|FAIL(ED)?|error|warning|fatal|hint|npm\s\w+)\b[:!\s]\s*(?!mess|hand|code|log|page)
    |[─-▟]|\S\s{5,}\S|[{}]\s*$|\);$|\w:\d+:\d+|^\s{4,}[^\s*\-\d]|\w@[\w-]+:[~/]""",
    re.VERBOSE,
)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)、]|\(\d\))\s*(?:\[[ x]\]\s*)?(?![\d*-])")
_GAP = re.compile(r" {3,}|  (?![a-z])")  # a line break that was lost, and no slip of the thumb
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    quote: str  # exactly as it stands in the message
    line: int = 0
    after_paste: bool = False
    listed: bool = False


def own_sentences(text: str) -> list[Sentence]:
    if len(text) > HEAD + TAIL:
        head = text[: sentence_spans(text[:HEAD])[-1][0]]
        text = f"{head}\n```\n```\n{text[-TAIL:].partition(chr(10))[2]}"
    found = []
    after_paste = False
    for number, line in enumerate(_FENCED.sub("\n>\n", text).splitlines()):
        if _PASTED_LINE.search(line):
            after_paste = True
            continue
        listed = bool(_BULLET.match(line))
        found += [
            Sentence(piece.replace("**", ""), piece, number, after_paste, listed)
            for part in _GAP.split(_BULLET.sub("", line).removesuffix("\\"))
            for piece in whole_sentences(part)
            if piece.strip("*")
        ]
    return found


def length(text: str) -> float:
    """In words, of which two Chinese characters make one."""
    return len(_WORD.findall(text)) - len(UNSPACED_CHARACTER.findall(text)) / 2


def is_chinese(text: str) -> bool:
    return len(UNSPACED_CHARACTER.findall(text)) > length(text) / 2


def shortened(text: str, words: int) -> str:
    """Cut at a clause if one ends late enough, else at a word."""
    if length(text) <= words:
        return text
    ends = [match.end() for match in _WORD.finditer(text[: words * 40])]
    kept = text[: max(end for end in [1, *ends[: 2 * words]] if length(text[:end]) <= words)]
    clause = re.match(r"(.*[^\s,;])(?:[,;] |[，；]| [-—–] |—)", kept)
    if clause and len(clause[1]) > len(kept) / 2:
        kept = clause[1]
    return f"{kept.rstrip(',;:')}…"


def finished(text: str) -> str:
    """With a capital and a full stop. A first word that may be a name stays as it is."""
    text = text.strip().rstrip(",;:，；：、 ")
    if re.match(r"[a-z][a-z']*,? ", text) and not re.match(r"[^aeiouy ]{4,} |npm|uv |git ", text):
        text = text[0].upper() + text[1:]
    if re.search(r"""[.!?。！？…～]["'”’)）]?$""", text):
        return text
    return text + ("。" if is_chinese(text) else ".")
