"""Living a history again, through the real daemon and its hooks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import zip_longest

from benchmarks.harness import Home
from benchmarks.replay.history import History, is_failed_command
from benchmarks.replay.measures import Kind, Moment, Replay
from benchmarks.replay.session import Session
from claude_mem.client.protocol import Json

# Called just before each hook that can inject, with the moment and the hook's input.
Observer = Callable[[Moment, Json], None]


def live(history: History, home: Home, observer: Observer = lambda moment, stdin: None) -> Replay:
    home.sync()  # the models are loaded
    moments = [
        moment
        for number in range(len(history.sessions))
        for moment in _live_session(history, number, home, observer)
    ]
    memories = home.ask("list", all=True, status="any", limit=0)["memories"]
    return Replay(history.name, moments, memories)


def _live_session(
    history: History, number: int, home: Home, observer: Observer
) -> Iterator[Moment]:
    past = history.sessions[number]
    session = Session(home, home.project(), past["session"], past["branch"])

    def hook(kind: Kind, event: Json, stdin: Json, then: Callable[[Json], None]) -> Moment:
        """`then` writes the record that comes between the hook and what it injected."""
        moment = Moment(kind, number, event, history.label(event) if event else {})
        session.flush()
        observer(moment, stdin)
        injected = session.run_hook(stdin)
        then(event)
        session.injection(stdin, injected)
        return replace(moment, injected=injected)

    def start(source: str) -> Moment:
        return hook("start", {}, session.stdin("SessionStart", source=source), lambda _: None)

    yield start("startup")
    for event, following in zip_longest(past["events"], past["events"][1:], fillvalue={}):
        match event["kind"]:
            case "user":
                session.flush()
                home.sync()
                yield hook("prompt", event, session.prompt_stdin(event), session.prompt)
            case "assistant":
                session.reply(event, before_tool=following.get("kind") == "tool")
            case "tool" if is_failed_command(event):
                session.call(event)
                yield hook("failure", event, session.failure_stdin(event), session.result)
            case "tool":
                session.call(event)
                session.result(event)
            case "compaction":
                session.compaction(event)
                yield start("compact")
    session.run_hook(session.stdin("SessionEnd", reason="prompt_input_exit"))
    home.sync()
