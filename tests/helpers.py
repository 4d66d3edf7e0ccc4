import json
import subprocess
import time

import pytest

from claude_mem.client.errors import MemError


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def hits(home, query, cwd=None, **fields):
    return home.ask("search", query=query, cwd=cwd, **{"fast": True, "dry_run": True} | fields)[
        "hits"
    ]


def found(home, query, cwd=None, **fields):
    return [hit["text"] for hit in hits(home, query, cwd, **fields)]


def memories(home, **fields):
    """Every memory but the summaries, oldest first."""
    listed = home.ask("list", **{"all": True, "status": "any", "limit": 0} | fields)["memories"]
    return [memory for memory in listed[::-1] if memory["type"] != "summary"]


def statuses(home):
    return {memory["text"]: memory["status"] for memory in memories(home)}


def exported(home, record=None):
    records = [json.loads(line) for line in home.run("export").stdout.split("\n") if line]
    return [one for one in records if record in (None, one.get("record"))]


def said(home):
    home.sync()
    return [message["text"] for message in exported(home, "message")]


def injected(home, prompt, cwd, **fields):
    return home.ask("context", prompt=prompt, cwd=cwd, **fields)["text"]


def hook(home, event, cwd, session="now", client="claude-code", **fields):
    """The hook's reply, or None for silence."""
    stdin = {"hook_event_name": event, "session_id": session, "cwd": str(cwd), **fields}
    printed = home.run("hook", client, stdin=json.dumps(stdin)).stdout
    return json.loads(printed) if printed else None


def refusal(home, op, **fields):
    with pytest.raises(MemError) as caught:
        home.ask(op, **fields)
    return caught.value


def files_holding(home, text):
    """Our files that hold a text in any letter case. Another process looks, as a user would."""
    command = ["grep", "-rliaF", "--", text, home.ours]
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


def git(*arguments, cwd):
    identity = [
        "-c",
        "user.name=t",
        "-c",
        "user.email=t@example.com",
        "-c",
        "protocol.file.allow=always",
    ]
    subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=cwd, check=True, capture_output=True
    )


def repository(folder, remote=None):
    git("init", cwd=folder)
    git("commit", "--allow-empty", "-m", "Start", cwd=folder)
    if remote:
        git("remote", "add", "origin", remote, cwd=folder)
    return folder
