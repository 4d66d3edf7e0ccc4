import json
import subprocess
import sys

import pytest

from claude_mem.client import Commit, MemError, Memory
from tests.integration.mock_model import serving
from tests.integration.support import code_blocks
from tests.work.support import Worker


def messages(home):
    records = map(json.loads, home.run("export").stdout.splitlines())
    return [(one["role"], one["text"]) for one in records if one.get("record") == "message"]


def test_the_documented_example_recalls_records_and_keeps_no_failed_reply(home, app):
    home.ask("remember", text="Never run migrations on Fridays", cwd=app)
    (example,) = code_blocks("api.md", "python")
    with serving(["Midweek is best.", "Take a backup first."]) as model:
        address = f"http://127.0.0.1:{model.server_port}"
        done = subprocess.run(
            [sys.executable, "-c", example],
            input="When can migrations run?\nWhat comes before them?\nAnd after them?\n",
            capture_output=True,
            text=True,
            cwd=app,
            env=home.env | {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_API_KEY": "dummy"},
        )
    assert done.stdout == "Midweek is best.\nTake a backup first.\n"
    assert "BadRequestError" in done.stderr
    for request in model.requests:
        assert request["system"].count("Fridays") == request["system"].count("</claude-mem>") == 1
    assert messages(home) == [
        ("user", "When can migrations run?"),
        ("assistant", "Midweek is best."),
        ("user", "What comes before them?"),
        ("assistant", "Take a backup first."),
        ("user", "And after them?"),
    ]


def test_memories_are_kept_and_found_and_an_interrupted_reply_is_not(at_home, app):
    memory = Memory(app)
    assert memory.context("anything") == "" and memory.get("api.port") is None
    with pytest.raises(KeyboardInterrupt), memory.exchange("Describe the parser.") as turn:
        turn.reply = "The parser is half"
        raise KeyboardInterrupt
    assert messages(at_home) == [("user", "Describe the parser.")]

    kept = memory.remember("8080", key="api.port", tags=["net"])
    assert memory.get("api.port") == kept and kept.tags == ("net",)
    with pytest.raises(MemError) as refusal:
        memory.remember(" ")
    assert refusal.value.code == "bad_request"

    memory.record("We decided to use RabbitMQ for the invoice queue.", "Understood.")
    at_home.sync()
    later = Memory(app)
    assert "RabbitMQ" in later.context("Which broker does the invoice queue use?", brief=False)
    best = later.search("invoice queue", type="decision", fast=True)[0]
    assert "RabbitMQ" in best.text and best.session == memory.session
    assert Memory(at_home.project("other")).search("invoice queue", fast=True) == []


def test_everyday_commands_import_nothing_heavy():
    script = (
        "import sys; from claude_mem.client.cli import cli\n"
        "for name in ('status', 'search'): cli.get_command(None, name)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"claude_mem.client.api", "mcp", "pydantic", "tomlkit", "rich"} & set(loaded)


def test_earlier_work_is_listed_and_handed_over(at_home, app):
    worker = Worker(at_home, app, "Make the CSV export handle large accounts", 1, "streaming")
    worker.edit(app / "export.py").run("git commit -am Stream", "[streaming 4f2a9c1] Stream")
    worker.say("The exporter now writes rows in batches.")
    at_home.sync()
    memory = Memory(app)
    memory.record("What is the state of the exporter?", "I will look it up.")
    (session,) = memory.sessions(branch="streaming")
    assert (session.id, session.files) == (worker.session, ("export.py",))
    assert session.commits == (Commit("4f2a9c1", "Stream"),) and session.start < session.end
    assert memory.handoff() == memory.handoff(session.id)
    assert "rows in batches" in memory.handoff()
