"""A label is a pattern for the words before a secret. These are the parts it is made of."""

import re
from collections.abc import Callable, Iterator, Sequence

_MAX_VALUE = 200  # what a pattern looks at; the rest of a longer secret goes with it
_REST = re.compile(r"[!#-&(-?A-_a-~]*+")
_LOOK_BEHIND = 100
_FLAGS = re.ASCII | re.IGNORECASE

# The secret is the group called quoted, bare or exact.
QUOTED = (
    rf"""\\?["'`“‘「](?! )(?P<quoted>(?:[^"'`”’」\n\\]|\\[^"']){{1,{_MAX_VALUE}}}+)\\?["'`”’」]"""
)
# Printable ASCII, up to a quote, a space or the next parameter of a query.
BARE = rf"""["'`]?(?P<bare>(?:(?![&;,]\w{{1,30}}=|\\n)[!#-&(-_a-~]){{1,{_MAX_VALUE}}}+)"""
VALUE = rf"(?:\*\*)?(?:{QUOTED}|{BARE})"

_SPACE = r"[ \t]{0,40}"
ASSIGN = (
    rf"""(?:\\?["'`]\]?|\*\*)?{_SPACE}"""
    rf"(?::{_SPACE}\w{{1,12}}{_SPACE}=(?= )|:=|=>|[:=：＝](?![:=]))(?:\*\*)?{_SPACE}"
)
END_OF_CLAUSE = (
    r"(?=[ \t]{0,9}(?:$|[\r\n#&;,)}]|[^\0-\x7f]|\\n|(?:and|but|for|on|so|if) )|(?<=[.,;!\"'`]))"
)

PASSWORD = r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|(?<=[_.])pass)|(?<=[a-z])(?-i:Pwd))"
PASSWORD_HINTS = ("pass", "pw")
TOKEN = r"(?:secret|token|credentials?|key(?:_base)?|auth)"
TOKEN_HINTS = ("secret", "token", "cred", "key", "auth")
# "Key" alone is as often that of a map or a cache.
_KINDS_OF_KEY = (
    "api|access|secret|private|signing|encryption|master|license|account|app|auth|client"
    "|subscription|admin|service|role"
)
_AFTER_KIND = "|".join(rf"(?<={kind})|(?<={kind}[ _-])" for kind in _KINDS_OF_KEY.split("|"))
SECRET = rf"(?:secret|token|credentials?|(?=key)(?:{_AFTER_KIND})key(?:_base)?)"


class Label:
    """The pattern is tried only where one of the hints stands, and starts there.

    The example has {} for the secret. For a secret that precedes its label, `before` is a
    pattern for the text that ends at the hint.
    """

    def __init__(
        self,
        hints: Sequence[str],
        pattern: str,
        accepts: Callable[[str], bool],
        example: str,
        before: str = "",
    ) -> None:
        self.hints = hints
        self.pattern = re.compile(pattern, _FLAGS)
        self.accepts = accepts
        self.example = example
        self.before = re.compile(before + r"\Z", _FLAGS) if before else None

    def secret(self, match: re.Match[str]) -> tuple[int, int] | None:
        """The span of the secret in a match of the pattern, if its value is one."""
        text, position = match.string, match.start()
        if self.before:
            if not (earlier := self.before.search(text, max(0, position - _LOOK_BEHIND), position)):
                return None
            match = earlier
        group = match.lastgroup or 0
        start, value = match.start(group), match[group]
        if group != "quoted" and len(value) >= _MAX_VALUE and self.accepts(value):
            rest = _REST.match(text, match.end(group))
            return start, rest.end() if rest else len(text)
        if group == "bare":
            value = value.partition("</")[0].rstrip(".,;:)}").removesuffix("**")
        return (start, start + len(value)) if value and self.accepts(value) else None


class Labels:
    def __init__(self, labels: Sequence[Label]) -> None:
        self._by_hint: dict[str, list[Label]] = {}
        for label in labels:
            for hint in label.hints:
                self._by_hint.setdefault(hint, []).append(label)

    def secrets(self, text: str) -> Iterator[tuple[int, int]]:
        lowered = text.encode("ascii", "replace").lower().decode()  # no character moves
        hinted = [(hint, lowered) for hint in self._by_hint if hint in lowered]
        if not text.isascii():
            hinted += [(hint, text) for hint in self._by_hint if not hint.isascii()]
        for hint, haystack in hinted:
            position = haystack.find(hint)
            while position >= 0:
                after = position + 1
                for label in self._by_hint[hint]:
                    match = label.pattern.match(text, position)
                    if match and (span := label.secret(match)):
                        after = max(after, span[1])
                        yield span
                position = haystack.find(hint, after)
