"""Why a JSON or TOML file that looks right in an editor does not parse."""

import re
import unicodedata

_PLACE = re.compile(r"line (\d+),? column (\d+)")  # as both parsers word it
_CAUSES = {"```": "a Markdown fence", "//": "a comment", "/*": "a comment"}


def explained(error: Exception, text: str) -> str:
    """The parser's message, and what stands at the place that it names."""
    if not (place := _PLACE.search(str(error))):
        return str(error)
    start = sum(len(line) + 1 for line in text.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1
    cause = _cause(text[:start], text[start:])
    return f"line {place[1]}, column {place[2]} has {cause}" if cause else str(error)


def _cause(before: str, rest: str) -> str | None:
    if not rest[:1].isascii():
        return f"a {unicodedata.name(rest[0], 'character').lower()}, where plain ASCII belongs"
    # Python 3.13 points at the comma, and earlier versions past it.
    if re.match(r",\s*[]}]", rest) or (before.rstrip()[-1:] + rest[:1]) in (",]", ",}"):
        return "a comma before a closing bracket"
    found = (cause for mark, cause in _CAUSES.items() if rest.startswith(mark))
    return next((f"{cause}, which this file does not allow" for cause in found), None)
