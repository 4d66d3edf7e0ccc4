"""The installed prompt hook, at each prompt of a real history."""

import json
from pathlib import Path
from typing import Any

from benchmarks.harness import Home
from benchmarks.replay.driver import live
from benchmarks.replay.history import History
from benchmarks.speed.measuring import Timings, hook_run, row
from claude_mem.client.protocol import Json

HISTORY = "EntityProcess+agentv"


class TimedHome(Home):
    def __init__(self) -> None:
        super().__init__()
        self.timings = Timings()

    def ask(self, op: str, **fields: Any) -> Json:
        event = json.loads(fields.get("stdin", "{}"))
        if event.get("hook_event_name") != "UserPromptSubmit":
            return super().ask(op, **fields)
        return {"stdout": self.timings.run(self, *hook_run(self, **event))}


def measure(data: Path) -> None:
    with TimedHome() as home:
        live(History.load(data, HISTORY), home)
    row("Prompt hook over a replay", home.timings)
