"""What a history holds that its user will care about."""

import contextlib
import re
import shlex
from datetime import datetime

import click

from ..connection import request
from ..errors import MemError
from ..protocol import Json
from ..terminal import note, say

SHOWN = 3  # of each kind
LONGEST_LINE = 200
HANDOFF_LINES = 4
LATEST = 20  # conversations


def show_a_search() -> None:
    """For some words of the latest conversation. It is a sign of progress, and so on stderr."""
    for session in request("sessions", all=True, limit=LATEST)["sessions"]:
        words = list(dict.fromkeys(re.findall(r"\w{2,20}", session["title"])))
        query = " ".join(sorted(sorted(words, key=len)[-3:], key=words.index))
        if hits := request("search", query=query, all=True, k=2, fast=True, dry_run=True)["hits"]:
            command = f"claude-mem search --all {shlex.quote(query)}"
            note(f"\nSearch by keywords works already:\n  $ {command}")
            for hit in hits:
                note(f"  {_day(hit['time'])} · {_project(hit)}: {_line(hit['text'])}")
            return note()


def show_findings() -> None:
    lessons = request("lessons", all=True)
    rules, cures = (
        [one for one in lessons[kind]["memories"] if one["times_said"] > 1]
        for kind in ("rules", "cures")
    )
    if rules:
        _section("Rules that you had to repeat", "claude-mem rules --all", rules)
    else:
        memories = request("list", all=True, limit=500)["memories"]
        stated = [one for one in memories if one["origin"] in ("user", "llm", "manual")]
        stated = [one for one in stated if one["type"] != "summary"]
        stated.sort(key=lambda one: -one["confidence"])
        _section("What you settled", "claude-mem list --all", stated)
    _section("Failures that kept coming back", "claude-mem list --all --tag cure", cures)
    _show_last_work()


def _section(title: str, command: str, memories: list[Json]) -> None:
    if memories:
        _heading(title, command)
    for one in memories[:SHOWN]:
        times = f"{one['times_said']}× " * (one["times_said"] > 1)
        say(f"  {times}{_line(one['text'])}  ({_project(one)})")


def _show_last_work() -> None:
    latest = {one["id"]: one for one in request("sessions", all=True, limit=LATEST)["sessions"]}
    for scope in dict.fromkeys(one["scope"] for one in latest.values()):
        with contextlib.suppress(MemError):  # only scripts have worked there
            handoff = request("handoff", scope=scope)
            if session := latest.get(handoff["session"]):
                command = f"claude-mem handoff {shlex.quote(session['id'])}"
                _heading("Where your last work stopped", command)
                say(f"  {_day(session['end'])} · {_project(session)} · {session['assistant']}")
                for line in handoff["text"].splitlines()[:HANDOFF_LINES]:
                    say(f"  {_line(line)}")
                return


def _heading(title: str, command: str) -> None:
    click.secho(f"\n{title}", bold=True, nl=False)
    say(f"   # {command}")


def _project(found: Json) -> str:
    return str(found["scope"]).removeprefix("project:").rpartition("/")[2]


def _day(time: str) -> str:
    return f"{datetime.fromisoformat(time).astimezone():%Y-%m-%d}"


def _line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"
