"""What a release offers, one name a line. In a checkout of release 1.0, this wrote surface.txt:

PYTHONPATH=. python /path/to/surface.py > /path/to/surface.txt
"""

import asyncio
import inspect
import json
import re

import click
import mcp

from benchmarks.harness import COMMAND, Home
from claude_mem import client
from claude_mem.client.cli import cli
from claude_mem.client.config import Config
from claude_mem.client.errors import MemError


def offered(home):
    return {*flags(cli, "claude-mem"), *python_api(), *tools(home), *operations(home)} | {
        f"config {key}" for key in Config.model_fields
    }


def flags(command, words):
    yield words
    for parameter in command.params:
        is_flag = isinstance(parameter, click.Option)
        for name in [*parameter.opts, *parameter.secondary_opts] if is_flag else ["ARGUMENT"]:
            yield f"{words} {name}"
            yield from (f"{words} {name} {one}" for one in getattr(parameter.type, "choices", []))
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from flags(command.get_command(None, name), f"{words} {name}")


def python_api():
    for name in client.__all__:
        kind = getattr(client, name)
        yield f"python {name}"
        for method, function in vars(kind).items():
            if inspect.isfunction(function) and (method == "__init__" or method[0] != "_"):
                for at, one in enumerate(inspect.signature(function).parameters.values()):
                    place = "" if one.kind == one.KEYWORD_ONLY else f" at {at}"
                    yield f"python {name}.{method} {one.name}{place}"


def tools(home):
    async def listed():
        server = mcp.StdioServerParameters(command=COMMAND, args=["mcp"], env=home.env)
        async with mcp.Client(server) as session:
            return (await session.list_tools()).tools

    for tool in asyncio.run(listed()):
        yield from (f"mcp {tool.name} {name}" for name in tool.input_schema["properties"])


def operations(home):
    """Each one's request fields, and the fields and types of its reply."""
    app = home.project()
    home.converse(app, "Why is the deploy slow?", "The deploy builds the image twice.", days_ago=1)
    home.ask("remember", text="Monday", key="day", cwd=app)
    rule = {"text": "Deploy on Tuesdays", "key": "day", "tags": ["ops"], "type": "decision"}
    id = home.ask("remember", **rule, expires="30d", cwd=app)["id"]
    home.sync()
    home.run("export", exported := app / "export.jsonl")
    hits = home.ask("search", query="slow deploy", cwd=app, fast=True)["hits"]
    passage = next(hit for hit in hits if hit["kind"] == "passage")
    requests = [
        ("search", {"query": "deploy", "tokens": 500, "fast": True}),
        ("context", {"session": "later"}),
        ("hook", {"client": "codex"}),
        ("remember", rule | {"text": "Deploy on Wednesdays"}),
        ("record", {"session": "s", "prompt": "Hello there"}),
        ("get", {"key": "day"}),
        ("show", {"id": passage["id"], "tokens": 500}),
        ("review", {"inactive": 0}),
        ("edit", {"id": id, "importance": 1}),
        *((op, {"id": id}) for op in ("show", "restore", "pin", "renew")),
        ("forget", {"ids": [id], "dry_run": True}),
        ("wipe", {"dry_run": True}),
        ("import", {"path": exported}),
        *((op, {}) for op in ("list", "scopes", "activity", "export", "status", "sync")),
    ]
    for op, fields in requests:
        home.sync()
        yield from shape(home.ask(op, cwd=app, **fields), f"reply {op} ")
        try:
            home.ask(op, **fields, no_such_field=1)
        except MemError as error:
            known = re.findall(r"\w+", error.message.partition("The fields are:")[2])
            yield from (f"request {op} {name}" for name in known if name != "none")
    yield from shape(json.loads(home.run("doctor", "--json", check=False).stdout), "doctor ")


def shape(value, path):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield f"{path}.{name}"
            yield from shape(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from shape(inner, f"{path}[]")
    elif value is not None:
        yield f"{path} is {'number' if type(value) in (int, float) else type(value).__name__}"


if __name__ == "__main__":
    with Home() as home:
        print(*sorted(offered(home)), sep="\n")
