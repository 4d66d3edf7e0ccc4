"""doctor."""

import sys

import click

from ..doctor import examine
from ..paths import Paths
from ..terminal import counted, say, say_json
from . import options


@click.command()
@options.as_json
def doctor(as_json: bool) -> None:
    """Check everything, and say how to mend what is wrong. Safe to paste.

    \b
    Example:
      claude-mem doctor
    """
    findings = examine(Paths.find())
    problems = sum(finding.state == "problem" for finding in findings)
    if as_json:
        say_json({"ok": not problems, "checks": [finding._asdict() for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.state:<9}{finding.check:<16}{finding.detail}")
            if finding.remedy:
                say(f"{'':<25}{finding.remedy}")
        say(f"\n{counted(problems, 'problem')}." if problems else "\nNo problems.")
    sys.exit(1 if problems else 0)
