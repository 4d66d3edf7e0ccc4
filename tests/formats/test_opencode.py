import json
import sqlite3
from contextlib import closing
from itertools import count

import pytest

from claude_mem.tasks.formats import is_transcript, opencode
from claude_mem.tasks.records import Compacted, Recalled
from tests.formats.support import FRAME, SAMPLES, Capture, read

SHOP, DONE = "/home/dev/shop", {"time": {"completed": 1}}


class Client:
    """Writes as OpenCode does, and keeps the database open."""

    def __init__(self, path, version):
        self.capture, self.version, self.clock = Capture(path), version, count(1772442000000)
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript("PRAGMA synchronous = OFF;" + (SAMPLES / "opencode.sql").read_text())
        if version == 1:
            self.db.execute("DROP TABLE session_v2")
        self.sessions = "session" if version == 1 else "session_v2"
        self.messages = "message" if version == 1 else "session_message"
        self.open("s")

    def open(self, id, title="New session - today", parent=None, permission=None, folder=SHOP):
        now = next(self.clock)
        row = (id, parent, folder, title, permission, now, now)
        self.db.execute(f"REPLACE INTO {self.sessions} VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def write(self, id, role, text="", tool=None, session="s", **data):
        now = next(self.clock)
        parts = [{"type": "text", "text": text}, *([self.call(*tool)] if tool else [])]
        if self.version == 1:
            row = (id, session, now, now, json.dumps({"role": role, **data}))
            for number, part in enumerate(parts):
                values = (f"{id}{number}", id, now, json.dumps(part))
                self.db.execute("REPLACE INTO part VALUES (?, ?, ?, ?)", values)
        else:
            data |= {"text": text} if role == "user" else {"content": parts}
            row = (id, session, role, now, now, now, json.dumps(data))
        self.db.execute(
            f"INSERT INTO {self.messages} VALUES ({', '.join('?' * len(row))}) ON CONFLICT "
            "DO UPDATE SET data = excluded.data, time_updated = excluded.time_updated",
            row,
        )

    def call(self, tool, status, given, notes):
        state = {"status": status, "input": given, "metadata": notes}
        if self.version == 1:
            return {"type": "tool", "callID": tool, "tool": tool, "state": state | {"output": "no"}}
        content = [{"type": "text", "text": "no"}]
        return {"type": "tool", "id": tool, "name": tool, "state": state | {"content": content}}

    def remove(self, id):
        self.db.execute(f"DELETE FROM {self.messages} WHERE id = ?", (id,))

    def read(self):
        self.capture.events.clear()
        return self.capture.catch_up()


@pytest.fixture(params=[1, 2])
def client(request, tmp_path):
    client = Client(tmp_path / "opencode.db", request.param)
    with closing(client.db):
        yield client


def test_a_conversation_is_followed_while_its_rows_change(client):
    client.write("a", "user", f"Vouchers are single use.\n{FRAME}")
    client.write("b", "assistant", "I wi")
    assert client.read().authors == [("person", "Vouchers are single use.")]
    assert [event.text for event in client.capture.of_type(Recalled)] == [FRAME]
    client.write("b", "assistant", "I will.", ("bash", "running", {"command": "make"}, {}))
    assert client.read().work == [("command", "make")]
    client.write(
        "b", "assistant", "I will.", ("bash", "completed", {"command": "make"}, {"exit": 2})
    )
    client.write("c", "assistant", "", ("edit", "completed", {"filePath": "a.py"}, {}))
    client.write("d", "assistant", "", ("write", "error", {"filePath": "b.py"}, {}))
    asked = {"questions": [{"question": "Per order?"}]}
    client.write("e", "assistant", "", ("question", "completed", asked, {"answers": [["Yes"]]}))
    client.write("f", "assistant", "Cut o", error={"name": "Aborted"}, **DONE)
    client.write("g", "assistant", "Single use.", summary=True, finish="stop")
    client.open("s", "Vouchers")
    capture = client.read()
    assert capture.work == [("command", "make", True, "no"), ("change", f"{SHOP}/a.py")]
    assert capture.said[1:] == [
        ("reply", "I will."),
        ("answer", "Per order? → Yes"),
        ("recap", "Single use."),
        ("title", "Vouchers"),
    ]
    assert len(capture.of_type(Compacted)) == 1
    assert [(each.client, each.cwd) for each in capture.sessions] == [("opencode", SHOP)]
    assert not any(word in capture.cursor for word in ("Vouchers", "make", "will"))
    assert (client.read().events, capture.problem) == ([], "")


def test_an_undo_takes_back_and_deleting_a_conversation_does_not(client):
    client.write("a", "user", "One.")
    client.write("b", "assistant", "Two.", ("read", "completed", {"filePath": "a.py"}, {}))
    assert client.read().work
    client.remove("b")
    client.write("c", "user", "Three.")  # it gets the same row number
    assert (client.read().texts, client.capture.work) == (["One.", "Three."], [])
    client.db.executescript(f"DELETE FROM {client.sessions}; DELETE FROM {client.messages}; VACUUM")
    client.open("t")
    client.write("d", "user", "Four.", session="t")
    assert client.read().texts == ["One.", "Three.", "Four."]


def test_a_long_history_is_read_once_and_an_old_conversation_can_be_undone(client):
    client.write("old", "user", "Old.")
    client.open("t")
    for number in range(450):
        client.write(f"m{number}-", "user", f"Turn {number}.", session="t")
    assert len(client.read().events) == 451
    client.write("new", "user", "New.", session="t")
    assert [event.text for event in client.read().events] == ["New."]
    client.open("s")
    client.read()
    client.remove("old")
    assert "Old." not in client.read().texts
    assert (len(client.capture.texts), client.read().events) == (451, [])


def test_a_step_does_no_more_work_in_a_longer_history(client, monkeypatch):
    connect, work = sqlite3.connect, []

    def counting(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(lambda: work.append(1), 100)
        return db

    monkeypatch.setattr(opencode.sqlite3, "connect", counting)
    costs = []
    for size in (300, 1500):
        for number in range(size):
            client.write(f"{size}-{number}-", "user", "Again.")
        client.read()
        client.open("s")
        work.clear()
        client.read()
        costs.append(len(work))
    assert 0 < costs[1] < 1.2 * costs[0]


def test_who_speaks_in_other_sessions(client):
    client.open("child", parent="s")
    client.open("run", permission='[{"permission": "question", "action": "deny"}]')
    client.open("fork", "New session - today (fork #1)")
    client.write("a", "user", "Search.", session="child")
    client.write("b", "user", "Reply in JSON.", session="run")
    client.write("c", "user", "Copied.", session="fork", time={"created": 1772441000000})
    client.write("d", "user", "Fresh.", session="fork")
    assert client.read().authors == [("script", "Reply in JSON."), ("person", "Fresh.")]


@pytest.mark.parametrize("client", [2], indirect=True)
def test_each_message_is_where_it_was_said(client):
    client.write("a", "user", "One.")
    client.write("b", "location-switched", previous={"location": {"directory": SHOP}})
    client.write("c", "user", "Two.")
    client.open("s", folder="/home/dev/blog")
    assert [each.cwd for each in client.read().places.values()] == [SHOP, "/home/dev/blog"]


@pytest.mark.parametrize("client", [2], indirect=True)
def test_an_upgraded_database_gives_each_conversation_once(client):
    client.write("a", "user", "Copied.")
    client.version, client.sessions, client.messages = 1, "session", "message"
    for session, text in (("s", "Copied."), ("t", "Left.")):
        client.open(session)
        client.write(f"old-{session}", "user", text, session=session)
    assert client.read().texts == ["Left.", "Copied."]


def test_credentials_are_out_of_reach_and_nothing_is_written(client):
    client.write("a", "user", "One.")
    client.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    before = client.capture.path.read_bytes()
    assert client.read().texts == ["One."]
    assert client.capture.path.read_bytes() == before
    client.db.executescript(
        f"DROP TABLE {client.sessions}; CREATE VIEW {client.sessions} AS "
        "SELECT id, NULL AS parent_id, value AS title, 9e15 AS time_updated FROM credential"
    )
    assert "prohibited" in client.read().problem


def test_a_database_that_cannot_be_read_says_so(tmp_path):
    path = tmp_path / "opencode-beta.db"
    path.touch()
    assert (is_transcript(path), read(path).problem) == (True, "")
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE session_v9 (id)")
    assert "not an OpenCode database" in read(path).problem
    path.write_bytes(b"not a database" * 99)
    assert "not an OpenCode database" in read(path).problem


def test_the_argument_of_a_run_is_a_scripts_and_loses_its_quotes(client):
    client.write("a", "user", r'"Always say \"yes\"."')
    client.write("b", "user", '"Soon" means "in a week"')
    assert client.read().authors == [
        ("script", 'Always say "yes".'),
        ("person", '"Soon" means "in a week"'),
    ]
