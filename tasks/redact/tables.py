"""Secrets in tables: Markdown, CSV, and the columns that programs print."""

import re
from collections.abc import Iterator

from .label import PASSWORD, PASSWORD_HINTS, SECRET, TOKEN_HINTS, VALUE, Label, Span
from .languages import FOREIGN_PASSWORD, FOREIGN_PASSWORD_HINTS
from .values import is_token, is_unusual

_LONGEST_ROW = 500
_END_OF_HEADING = r"(?=s?[*`\"']{0,2}(?: {0,40}(?:[|│,;\t)]|\r?\n)|  ))"
# The cells of a row, for each way to part them.
_CELLS = {
    "|": re.compile(r"(?:^|(?<=\|))[^|]*"),
    "│": re.compile(r"(?:^|(?<=│))[^│]*"),
    "\t": re.compile(r"(?:^|(?<=\t))[^\t]*"),
    ",": re.compile(r'(?:^|(?<=,))(?:"[^"]*"|[^,]*)'),
    ";": re.compile(r'(?:^|(?<=;))(?:"[^"]*"|[^;]*)'),
    "  ": re.compile(r"\S++(?: \S++)*+"),
}
_RULE = re.compile(r"[-=+|:─┼├┤ \r]+")
_FRAME = " \r*`\"'"


class Column(Label):
    """The pattern is a heading's, and the secrets stand under it."""

    def secrets(self, match: re.Match[str]) -> Iterator[Span]:
        text = match.string
        earliest = max(0, match.start() - _LONGEST_ROW)
        rows = _rows(text, max(earliest, text.rfind("\n", earliest, match.start()) + 1))
        start, headings = next(rows, (0, ""))
        if not (cells := next((_CELLS[mark] for mark in _CELLS if mark in headings), None)):
            return
        ends = [start + cell.end() for cell in cells.finditer(headings)]
        column = sum(end <= match.start() for end in ends)
        for start, row in rows:
            if _RULE.fullmatch(row):
                continue
            found = list(cells.finditer(row))
            if len(found) != len(ends) or column >= len(found):
                return
            cell = found[column]
            if self.pattern.search(cell[0] + "\n"):  # that heading has the rows from here on
                return
            value = cell[0].strip(_FRAME)
            if value.isascii() and " " not in value and self.accepts(value):
                at = start + cell.start() + cell[0].index(value)
                yield at, at + len(value)


def _rows(text: str, start: int) -> Iterator[tuple[int, str]]:
    while start < len(text):
        row = text[start : start + _LONGEST_ROW].partition("\n")[0]
        if len(row) == _LONGEST_ROW:
            return
        yield start, row
        start += len(row) + 1


IN_TABLES = (
    Column(
        (*PASSWORD_HINTS, *FOREIGN_PASSWORD_HINTS),
        rf"(?:{PASSWORD}|{FOREIGN_PASSWORD}|(?<![a-z] )(?<![a-z])pass){_END_OF_HEADING}",
        is_unusual,
        "| user | password |\n|---|---|\n| sam | {} |",
    ),
    Column(
        TOKEN_HINTS,
        rf"{SECRET}{_END_OF_HEADING}",
        is_token,
        "Access key ID,Secret access key\nfirst,{}",
    ),
    Label(
        (*PASSWORD_HINTS, *FOREIGN_PASSWORD_HINTS),
        rf"(?:{PASSWORD}|{FOREIGN_PASSWORD})[*`]{{0,2}}"
        rf"(?: {{0,40}}[|│\t] {{0,40}}| {{2,40}}){VALUE}",
        is_unusual,
        "| Password | {} |",
    ),
)
