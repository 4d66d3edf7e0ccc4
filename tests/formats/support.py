import json
from pathlib import Path

from claude_mem.tasks.formats import read_transcript
from claude_mem.tasks.records import Action, Message, Outcome, TakenBack

SAMPLES = Path(__file__).parent / "samples"
FRAME = "<claude-mem>\n- Invoices are numbered per year.\n</claude-mem>"


class Capture:
    """Follows a file and keeps its messages as the daemon does."""

    def __init__(self, path):
        self.path, self.cursor, self.rows, self.events, self.skipped = path, None, {}, [], 0
        self.sessions, self.places, self.actions, self.outcomes, self.problem = (
            set(),
            {},
            {},
            {},
            "",
        )

    def catch_up(self):
        more = True
        while more:
            chunk = read_transcript(self.path, self.cursor)
            self.cursor, self.skipped, more = chunk.cursor, chunk.skipped, chunk.more
            self.problem = chunk.problem
            for session, event in chunk.events:
                self.sessions.add(session)
                self.events.append(event)
                if isinstance(event, Message):
                    self.rows[session.id, event.id] = event
                    self.places[event.text] = session
                elif isinstance(event, Action):
                    self.actions[event.id] = event
                elif isinstance(event, Outcome):
                    self.outcomes[event.id] = event
                elif isinstance(event, TakenBack):
                    for id in event.ids:
                        self.rows.pop((session.id, id), None)
                        self.actions.pop(id, None)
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

    @property
    def authors(self):
        return [(message.author, message.text) for message in self.rows.values()]

    @property
    def work(self):
        """Each action's kind and target, and for a command that ended, its failure and output."""
        ends = {id: (each.failed, each.output) for id, each in self.outcomes.items()}
        return [(a.kind, a.target, *ends.get(id, ())) for id, a in self.actions.items()]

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


def call(id, tool, given, **fields):
    block = {"type": "tool_use", "id": id, "name": tool, "input": given}
    return line(f"call-{id}", [block], "assistant", **fields)


def result(id, output, *, error=False, **fields):
    block = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": error}
    return line(f"result-{id}", [block], **fields)


def jsonl(*records):
    """Long lines, since short ones are never skipped unparsed."""
    return b"".join(json.dumps(record).encode()[:-1] + b" " * 300 + b"}\n" for record in records)


def codex(kind, **payload):
    return {"timestamp": "2026-03-02T09:00:00Z", "type": kind, "payload": payload}


def header(**fields):
    return codex("session_meta", **{"id": "thread", "cwd": "/home/dev/shop"} | fields)


def event(type, **fields):
    return codex("event_msg", type=type, **fields)


def item(type, text="", **fields):
    content = [{"type": "text", "text": text}]
    return event("item_completed", item={"type": type, "content": content, **fields})


def copilot(type, **data):
    return {"type": type, "data": data}
