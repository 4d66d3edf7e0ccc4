"""Asking before the user's own files are changed."""

import click

from ..errors import MemError
from ..terminal import at_terminal, note


def agreed(question: str, yes: bool) -> bool:
    if yes:
        return True
    if not at_terminal():
        raise MemError("unconfirmed", "Nothing was changed. Add --yes to go ahead.")
    if not (answer := click.confirm(question, default=True, err=True)):
        note("Nothing was changed.")
    return answer
