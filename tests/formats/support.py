import json
from pathlib import Path

from claude_mem.tasks.formats import read_transcript
from claude_mem.tasks.records import Message, TakenBack

SAMPLES = Path(__file__).parent / "samples"
FRAME = "<claude-mem>\n- Invoices are numbered per year.\n</claude-mem>"


class Capture:
    """Follows a file and keeps its messages as the daemon does."""

    def __init__(self, path):
        self.path, self.cursor, self.rows, self.events, self.skipped = path, None, {}, [], 0
        self.sessions = set()

    def catch_up(self):
        more = True
        while more:
            chunk = read_transcript(self.path, self.cursor)
            self.cursor, self.skipped, more = chunk.cursor, chunk.skipped, chunk.more
            for session, event in chunk.events:
                self.sessions.add(session)
                self.events.append(event)
                if isinstance(event, Message):
                    self.rows[session.id, event.id] = event
                elif isinstance(event, TakenBack):
                    for id in event.ids:
                        self.rows.pop((session.id, id), None)
        return self

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self.catch_up()

    @property
    def texts(self):
        return [message.text for message in self.rows.values()]

    @property
    def said(self):
        return [(message.kind, message.text) for message in self.rows.values()]

    def of_type(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def read(path):
    return Capture(path).catch_up()


def line(uuid, content, role="user", **fields):
    """One line of a Claude Code transcript."""
    record = {
        "type": role,
        "uuid": uuid,
        "parentUuid": None,
        "sessionId": "s",
        "cwd": "/home/dev/shop",
        "timestamp": "2026-03-02T09:00:00Z",
        "message": {"role": role, "content": content},
    }
    return json.dumps(record | fields).encode() + b"\n"
