"""Whole histories, read by the daemon as finished transcripts."""

import contextlib
import sqlite3
from itertools import zip_longest

from benchmarks.harness import Home
from benchmarks.replay.history import History
from benchmarks.replay.measures import Moment, Replay
from benchmarks.replay.session import Session
from claude_mem.client.protocol import Json
from claude_mem.tasks.formats.claude_code import PLAN


def load(history: History, home: Home) -> Replay:
    """No hook injects, so only the measures of extraction apply to the result."""
    _skip_passage_vectors(home)
    sessions = [_written(past, home) for past in history.sessions]
    home.sync()
    for session in sessions:
        session.run_hook(session.stdin("SessionEnd", reason="prompt_input_exit"))
    home.sync()
    prompts = [
        Moment("prompt", number, event, history.label(event))
        for number, past in enumerate(history.sessions)
        for event in past["events"]
        if event["kind"] == "user"
    ]
    memories = home.ask("list", all=True, status="any", limit=0)["memories"]
    return Replay(history.name, prompts, memories)


def _skip_passage_vectors(home: Home) -> None:
    """They are most of the work, and no memory depends on them."""
    home.sync()
    with contextlib.closing(sqlite3.connect(home.ours / "memory.db")) as db:
        db.execute(
            "CREATE TRIGGER no_vector AFTER INSERT ON passages "
            "BEGIN UPDATE items SET embedded = 1 WHERE id = new.id; END"
        )


def _written(past: Json, home: Home) -> Session:
    session = Session(home, home.project(), past["session"], past["branch"])
    for event, following in zip_longest(past["events"], past["events"][1:], fillvalue={}):
        match event["kind"]:
            case "user":
                session.prompt(event)
            case "assistant" if event["text"].startswith(PLAN):  # Claude Code makes it a prompt
                session.prompt(event)
            case "assistant":
                session.reply(event, before_tool=following.get("kind") == "tool")
            case "tool":
                session.call(event)
                session.result(event)
            case "compaction":
                session.compaction(event)
    session.flush()
    return session
