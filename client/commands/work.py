"""sessions and handoff."""

from datetime import datetime
from typing import Any

import click

from ..connection import request
from ..protocol import Json
from ..terminal import counted, note, say, say_json
from . import options

LISTED_FILES = LISTED_COMMITS = 5
FRAMED_TOKENS = 760

since = click.option("--since", metavar="WHEN", help="A date (2027-03-01) or a span ago (7d).")
until = click.option("--until", metavar="WHEN", help="Likewise; a date includes its whole day.")


@click.command()
@since
@until
@click.option("--file", metavar="PATH", help="Only those that changed this file or folder.")
@click.option("--branch", help="Only those on this branch.")
@click.option("--limit", default=50, show_default=True, help="The most to list; 0 for no limit.")
@options.cwd
@options.scope
@options.every_scope
@options.as_json
def sessions(every_scope: bool, as_json: bool, **fields: Any) -> None:
    """List conversations with their files and commits, newest first.

    \b
    Example:
      claude-mem sessions --since 7d
      claude-mem sessions --file src/export.py
    """
    reply = request("sessions", all=every_scope, **fields)
    if as_json:
        return say_json(reply)
    for session in reply["sessions"]:
        _say_session(session, with_scope=every_scope, most_commits=LISTED_COMMITS)
    if reply["note"]:
        note(reply["note"])
    elif (rest := reply["total"] - len(reply["sessions"])) > 0:
        note(f"And {counted(rest, 'older conversation')}; --limit 0 lists them all.")


@click.command()
@click.argument("session", required=False)
@click.option("--to", metavar="SESSION", help="Pass this one over; frame the text for its model.")
@options.cwd
@options.as_json
def handoff(to: str | None, as_json: bool, **fields: Any) -> None:
    """Say where the work of a conversation stands; by default, of this project's latest.

    \b
    Example:
      claude-mem handoff
      claude-mem handoff 3f2a9c1e
    """
    reply = request("handoff", asking=to, tokens=FRAMED_TOKENS if to else None, **fields)
    if as_json:
        return say_json(reply)
    note(f"Conversation {reply['session']}")
    say(reply["text"])


def say_conversation(session: Json) -> None:
    _say_session(session, with_scope=True)
    say(f"\n{session['text']}\n")
    for message in session["conversation"]:
        words = " ".join(message["text"].split())
        say(f"{message['role']}: {words[:400]}{'…' * (len(words) > 400)}")


def _say_session(session: Json, *, with_scope: bool, most_commits: int | None = None) -> None:
    start = datetime.fromisoformat(session["start"]).astimezone()
    labels = [f"{start:%Y-%m-%d %H:%M}", session["assistant"], session["branch"]]
    labels += [session["scope"]] * with_scope
    say(f"{session['id']}  {' · '.join(filter(None, labels))}\n  {session['title']}")
    if files := session["files"]:
        more = f" and {len(files) - LISTED_FILES} more" * (len(files) > LISTED_FILES)
        say(f"  Changed {', '.join(files[:LISTED_FILES])}{more}")
    commits = session["commits"][-(most_commits or 0) :]
    if earlier := len(session["commits"]) - len(commits):
        say(f"  {counted(earlier, 'earlier commit')}, which `show` lists")
    for commit in commits:
        _say_made("Commit", commit["hash"], commit["message"])
    for pull in session["pull_requests"]:
        _say_made("Pull request", pull["number"] and f"#{pull['number']}", pull["message"])


def _say_made(kind: str, reference: str | None, message: str) -> None:
    say("  " + " ".join(filter(None, [kind, reference, message.partition("\n")[0]])))
