"""A label is a pattern for the words before a secret. These are the parts it is made of."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

Span = tuple[int, int]

_MAX_VALUE = 200  # what a pattern looks at; the rest of a longer secret goes with it
_REST = re.compile(r"[!#-&(-?A-_a-~]*+")
_LOOK_BEHIND = 100
_CONTEXT = 250
_FLAGS = re.ASCII | re.IGNORECASE
_FOREIGN_LETTER = re.compile(r"[\xc0-\u1fff\u3040-\ud7ff]")

# The secret is the group called quoted, bare or exact.
QUOTED = (
    rf"""\\?["'`“‘「„«](?! )(?P<quoted>(?:[^"'`”’」“»\n\\]|\\[^"']){{1,{_MAX_VALUE}}}+)"""
    r"""\\?["'`”’」“»]"""
)
# Printable ASCII, up to a quote, a space or the next parameter of a query.
BARE = rf"""["'`]?(?P<bare>(?:(?![&;,]\w{{1,30}}=|\\n)[!#-&(-_a-~]){{1,{_MAX_VALUE}}}+)"""
VALUE = rf"(?:\*\*)?(?:{QUOTED}|{BARE})"

_SPACE = r"[ \t]{0,40}"
ASSIGN = (
    rf"""(?:\\?["'`]\]?|\*\*)?{_SPACE}"""
    rf"(?::{_SPACE}&?\w{{1,12}}{_SPACE}=(?= )|[:?]=|=>|<-|[:=：＝](?![:=]))(?:\*\*)?{_SPACE}"
)
END_OF_CLAUSE = (
    r"(?=[ \t]{0,9}(?:$|[\r\n#&;,()}]|[^\0-\x7f]|\\n|(?:and|but|for|on|so|if) )|(?<=[.,;!\"'`]))"
)

PASSWORD = (
    r"(?:pass(?:word|wd|[ _-]?phrase|code)|(?<![a-z])(?:pwd?|psk|(?<=[_.])pass)"
    r"|(?<=[a-z])(?-i:Pwd|Pass(?![a-z]))|(?<=root|bind)pw)"
)
PASSWORD_HINTS = ("pass", "pw", "psk")
TOKEN = r"(?:secret|token|credentials?|key(?:_base)?|auth)"
TOKEN_HINTS = ("secret", "token", "cred", "key", "auth")
# "Key" alone is as often that of a map or a cache.
_KINDS_OF_KEY = (
    "api|access|secret|private|signing|encryption|master|license|licence|account|app|auth|client"
    "|subscription|admin|service|role|shared|product|recovery|activation"
)
_AFTER_KIND = "|".join(rf"(?<={kind})|(?<={kind}[ _-])" for kind in _KINDS_OF_KEY.split("|"))
SECRET = rf"(?:secret|token|credentials?|(?=key)(?:{_AFTER_KIND})key(?:_base)?)"


class Label:
    """The pattern is tried only where one of the hints stands, and starts there.

    The example has {} for the secret. For a secret that precedes its label, `before` is a
    pattern for the text that ends at the hint. `context` is one that must be found shortly
    before the hint. A label without hints is searched for, so its first character is a rare one.
    """

    def __init__(
        self,
        hints: Sequence[str],
        pattern: str,
        accepts: Callable[[str], bool],
        example: str,
        before: str = "",
        context: str = "",
    ) -> None:
        self.hints = hints
        self.accepts = accepts
        self.example = example
        self._pattern, self._before, self._context = pattern, before, context

    # Compiled on first use: all of them together would be a fifth of the daemon's start.

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._pattern, _FLAGS)

    @cached_property
    def before(self) -> re.Pattern[str] | None:
        return re.compile(self._before + r"\Z", _FLAGS) if self._before else None

    @cached_property
    def context(self) -> re.Pattern[str] | None:
        return re.compile(self._context, _FLAGS) if self._context else None

    def secrets(self, match: re.Match[str]) -> Iterator[Span]:
        """Where the secret is in a match of the pattern, if its value is one."""
        text, position = match.string, match.start()
        if self.before:
            if not (earlier := self.before.search(text, max(0, position - _LOOK_BEHIND), position)):
                return
            match = earlier
        group = match.lastgroup or 0
        start, value = match.start(group), match[group]
        goes_on = group != "quoted" and len(value) >= _MAX_VALUE
        if group == "bare" and not goes_on:
            value = value.partition("</")[0].rstrip(".,;:)}").removesuffix("**")
        if not (value and self.accepts(value)):
            return
        if self.context and not self.context.search(text, max(0, position - _CONTEXT), position):
            return
        rest = _REST.match(text, match.end(group)) if goes_on else None
        yield start, rest.end() if rest else start + len(value)


class Labels:
    def __init__(self, labels: Sequence[Label]) -> None:
        self._searched = [label for label in labels if not label.hints]
        self._by_hint: dict[str, list[Label]] = {}
        for label in labels:
            for hint in label.hints:
                self._by_hint.setdefault(hint, []).append(label)
        self._ascii = [hint for hint in self._by_hint if hint.isascii()]
        self._foreign = [hint for hint in self._by_hint if not hint.isascii()]

    def secrets(self, text: str) -> Iterator[Span]:
        for label in self._searched:
            for found in label.pattern.finditer(text):
                yield from label.secrets(found)
        # No character moves in either copy: İ is the one letter whose lower case is longer.
        yield from self._hinted(text, text.encode("ascii", "replace").lower().decode(), self._ascii)
        if not text.isascii() and _FOREIGN_LETTER.search(text):
            yield from self._hinted(text, text.replace("İ", "i").lower(), self._foreign)

    def _hinted(self, text: str, lowered: str, hints: list[str]) -> Iterator[Span]:
        for hint in [hint for hint in hints if hint in lowered]:
            position = lowered.find(hint)
            while position >= 0:
                after = position + 1
                for label in self._by_hint[hint]:
                    if match := label.pattern.match(text, position):
                        for span in label.secrets(match):
                            if span[0] < match.end():  # a secret is not searched for more labels
                                after = max(after, span[1])
                            yield span
                position = lowered.find(hint, after)
