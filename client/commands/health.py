"""status, sync and logs."""

import time
from collections import deque
from datetime import datetime

import click

from ..connection import request
from ..paths import Paths
from ..protocol import Json
from ..terminal import counted, note, say, say_json
from . import options
from .progress import catch_up, describe_work, require_all_done


def holdings(status: Json) -> str:
    nouns = {"sessions": "conversation", "messages": "message", "passages": "passage"}
    counts = [counted(status[field], noun) for field, noun in nouns.items()]
    return f"{', '.join(counts)} and {counted(status['memories'], 'memory')}"


def say_link(link: Json) -> None:
    say(f"{'Linked':<10}{link['folder']} ({'' if link['encrypted'] else 'not '}encrypted)")
    for one in link["machines"]:
        heard = datetime.fromisoformat(one["last_heard"]).astimezone()
        when = "this machine" if one["this"] else f"last heard from {heard:%Y-%m-%d %H:%M}"
        say(f"{'':<10}{one['name']} ({one['id'][:6]}): {when}")
    for remark in link["notes"]:
        say(f"{'Note':<10}{remark}")


@click.command()
@options.as_json
def status(as_json: bool) -> None:
    """Show what is stored, what is still to do, and what is wrong.

    \b
    Example:
      claude-mem status --json
    """
    reply = request("status")
    if as_json:
        return say_json(reply)
    watched = [folder["path"] for folder in reply["folders"] if folder["exists"]] + reply["files"]
    rows = {
        "Daemon": f"running, pid {reply['pid']}, release {reply['release']}",
        "Stored": holdings(reply),
        "To do": describe_work(reply) or "nothing",
        "Model": f"{reply['model']['name']} ({reply['model']['state']})",
        "Watching": "\n          ".join(watched) or "no folder of transcripts exists yet",
        "Config": reply["config"],
    }
    if reply["skipped_lines"]:
        rows["Skipped"] = f"{counted(reply['skipped_lines'], 'broken line')} of transcripts"
    if llm := reply["llm"]:
        rows["LLM"] = (
            f"{llm['model']}: {llm['tokens_today']:,} of {llm['daily_tokens']:,} tokens today"
        )
    for label, value in rows.items():
        say(f"{label:<10}{value}")
    if reply["link"]:
        say_link(reply["link"])
    for problem in reply["problems"]:
        say(f"{'Problem':<10}{problem}")


@click.command()
@options.as_json
def sync(as_json: bool) -> None:
    """Scan now, exchange with the linked folder, and wait until every job is done.

    \b
    Example:
      claude-mem sync
    """
    reply = catch_up()
    if as_json:
        say_json(reply)
    require_all_done(reply)
    if not as_json:
        say(f"Up to date: {holdings(reply)}.")
        for remark in reply["link"]["notes"] if reply["link"] else []:
            note(remark)


@click.command()
@click.option("--lines", "-n", type=click.IntRange(0), default=50, show_default=True)
@click.option("--follow", "-f", is_flag=True, help="Keep printing new lines.")
@options.as_json
def logs(lines: int, follow: bool, as_json: bool) -> None:
    """Print the end of the daemon's log, which holds no conversation text.

    \b
    Example:
      claude-mem logs -n 20
    """
    path = Paths.find().log
    if not path.exists():
        return say_json({"lines": []}) if as_json else note("No log yet: the daemon has never run.")
    with path.open(encoding="utf-8", errors="replace") as log:
        tail = [line.rstrip() for line in deque(log, lines)]
        if as_json:
            return say_json({"lines": tail})
        say("\n".join(tail))
        while follow:
            if line := log.readline():
                say(line.rstrip())
            else:
                time.sleep(0.3)
