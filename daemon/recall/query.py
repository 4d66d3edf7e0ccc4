"""What a prompt or a search asks for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...tasks.admit import admit, sanitize, without_private
from ...tasks.clean import is_settings_command, split_prompt
from ...tasks.records import Activity
from ...tasks.text.sentences import sentences
from ...tasks.text.terms import UNSPACED_CHARACTER, simplified, terms
from .periods import LATEST, Period, period_in

EDGE = 3000  # of a huge prompt, this much of the start and of the end is looked at
FOCUS = 500
MOST_TERMS = 160

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_MACHINE_LINE = re.compile(
    r"^\W*\d{2,4}[-:/]\d\d|^(?:at|File) \S|^[$>#|+{}\[<]|[;{}]$|\b(?:INFO|DEBUG|WARN)\b"
)
_ERROR_LINE = re.compile(r"error|exception|fail|panic|fatal|错误|失败", re.IGNORECASE)
_LITERAL = re.compile(
    r'`[^`]+`|"[^"]+"|\b\w+(?:[./_]\w+)+|\b\w*(?:[a-z][A-Z]|[A-Za-z]\d)\w*', re.ASCII
)
_NAME = re.compile(r"(?<=[^.!?\n] |.[^\x00-\x7f])[A-Z][A-Za-z0-9]+")
_QUESTION = re.compile(
    r"[?？]\s*$|^\W*(?:wh(?:at|ich|ere|en|y|o)|how|did|does|do (?:i|we)|is|are|should|remind)\b"
    r"|[吗呢]\W*$|什么|怎[么样]|如何|为何|哪|多[少久]|是否|来着|(.)[不没]\1"
)
_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|we)\b(?! re(?:mind|call|member))|帮我")
_WHY = re.compile(r"\b(?:why|reasons?|rationale)\b|为什么|为何|为啥|原因")
_PAST = re.compile(
    r"\b(?:did(?:n't)? (?:we|i)|(?:we|i) (?:decided|agreed|said|chose|settled|discussed)|remember"
    r"|remind|last (?:time|week|month)|yesterday|earlier|previously"
    r"|(?:why|what|how) (?:did|was|were))\b"
    r"|之前|以前|上次|上回|当时|当初|记得|来着"
)
_TYPES = {
    "preference": r"\b(?:prefer\w*|conventions?|style|rules?|do i like)\b"
    "|偏好|习惯|喜欢|规范|约定|风格",
    "warning": r"\b(?:pitfalls?|gotchas?|caveats?|warn\w*|careful|avoid|watch out)\b"
    "|坑|注意|小心|避免",
    "decision": r"\b(?:decid\w+|decisions?|choo?se|chosen|settled?|agreed?|picked)\b"
    "|决定|选了|选型|定了",
    "summary": r"\b(?:summar\w+|le(?:ft|ave) off|were we|(?:we|i) (?:do|work on|working on) "
    r"(?:last|yesterday|today))\b|总结|做到哪|做了什么|进展",
}
_TYPE_WORDS = {type: re.compile(words) for type, words in _TYPES.items()}


@dataclass(frozen=True)
class Query:
    text: str
    terms: dict[str, float]
    literals: tuple[str, ...] = ()  # identifiers, paths and quotations, in lower case
    names: frozenset[str] = frozenset()  # the terms of those, and of capitalized words
    asks: bool = False  # a polite request does not
    asks_why: bool = False
    looks_back: bool = False
    types: frozenset[str] = frozenset()
    period: Period | None = None
    wants_latest: bool = False
    whole: str = ""  # with what was pasted, which `text` may leave out
    activities: Mapping[Activity, float] = field(default_factory=dict)  # that it may ask for


def parse_prompt(raw: str, now: float) -> Query:
    """What the person typed. What they pasted is the query only if they typed nothing."""
    opening = raw.strip().partition(" ")[0]
    typed, pasted = split_prompt("" if is_settings_command(opening) else raw)
    query = parse_query(typed or pasted, now)
    if typed and pasted:
        return replace(query, whole=f"{query.whole}\n{parse_query(pasted, now).whole}")
    return query


def parse_query(raw: str, now: float) -> Query:
    text = without_private(sanitize(raw))
    if len(text) > 2 * EDGE:  # whole words only: half a secret would not be redacted
        text = f"{_without_last_word(text[:EDGE])}\n{_without_last_word(text[:-EDGE:-1])[::-1]}"
    text = _focus(whole := admit(text) or "")
    plain = simplified(text.lower())
    literals = {found.strip('`"') for found in _LITERAL.findall(text)}
    return Query(
        text,
        weigh_terms(text),
        tuple(sorted(literal.lower() for literal in literals)),
        frozenset(term for name in (*literals, *_NAME.findall(text)) for term in terms(name)[:1]),
        bool(_QUESTION.search(plain)) and not _REQUEST.search(plain),
        bool(_WHY.search(plain)),
        bool(_PAST.search(plain)),
        frozenset(type for type, words in _TYPE_WORDS.items() if words.search(plain)),
        period_in(plain, now),
        bool(LATEST.search(plain)),
        whole,
    )


def weigh_terms(text: str, weight: float = 1.0) -> dict[str, float]:
    """A Chinese word is indexed as a pair and two characters, which together count as one."""
    words = list(dict.fromkeys(terms(text)))
    if len(words) > MOST_TERMS:
        words = [word for word in words if len(word) > 1][-MOST_TERMS:]
    return {word: weight * (0.4 if UNSPACED_CHARACTER.match(word) else 1) for word in words}


def _without_last_word(text: str) -> str:
    return text.rstrip("".join(map(chr, range(33, 127))))


def _focus(text: str) -> str:
    """Of a long prompt: what it asks; if that says little, its own words and first error too."""
    if len(text) <= FOCUS:
        return text
    pieces = list(dict.fromkeys(sentences(_FENCED.sub("\n", text))))
    prose = [piece for piece in pieces if _is_prose(piece)]
    questions = [piece for piece in prose if piece.endswith(("?", "？"))]
    if len(terms(asked := " ".join(questions[-2:]))) >= 3 and len(asked) <= FOCUS:
        return asked
    errors = [line for line in text.splitlines() if _ERROR_LINE.search(line)]
    rest = prose[1:-1] if len(prose) * 2 > len(pieces) else []
    chosen: list[str] = []
    for piece in dict.fromkeys(
        [*questions[::-1], *prose[-1:], *prose[:1], *errors[:1], *rest[::-1]]
    ):
        if sum(map(len, chosen)) + len(piece[: FOCUS // 2]) <= FOCUS:
            chosen.append(piece[: FOCUS // 2])
    return " ".join(sorted(chosen, key=text.find)) or text[:FOCUS]


def _is_prose(piece: str) -> bool:
    letters = sum(character.isalpha() or character == " " for character in piece)
    return letters >= 0.75 * len(piece) and not _MACHINE_LINE.search(piece)
