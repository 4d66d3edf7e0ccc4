"""search and context."""

from typing import Any

import click

from ..connection import request
from ..protocol import Json
from ..terminal import note, say, say_item, say_json
from . import options


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("-k", default=5, show_default=True, help="The most hits.")
@options.cwd
@options.scope
@options.every_scope
@options.only_type
@options.only_tag
@click.option("--since", metavar="WHEN", help="Said on or after a date, or within a span (7d).")
@click.option("--until", metavar="WHEN", help="Said on or before a date, or before a span.")
@click.option("--archived", is_flag=True, help="Archived memories too.")
@click.option("--fast", is_flag=True, help="Do without the reranking model.")
@click.option("--explain", is_flag=True, help="Show what each score is made of.")
@options.as_json
def search(
    query: tuple[str, ...], every_scope: bool, type_: str | None, as_json: bool, **fields: Any
) -> None:
    """Search this project's history and the global memories.

    \b
    Example:
      claude-mem search "why do exports stream?" --since 30d
      claude-mem search -- --no-verify
    """
    reply = request("search", query=" ".join(query), all=every_scope, type=type_, **fields)
    if as_json:
        return say_json(reply)
    for hit in reply["hits"]:
        say_item(hit)
        if "explain" in hit:
            _explain(hit)
        say()
    if reply["note"]:
        note(reply["note"])


@click.command()
@click.argument("prompt", nargs=-1)
@options.cwd
@click.option("--session", metavar="ID", help="Leave out what this conversation already has.")
@click.option("--explain", is_flag=True, help="Show each candidate's features and probability.")
@options.as_json
def context(prompt: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """Print what a hook would inject; without a prompt, the brief.

    \b
    Example:
      claude-mem context "add a CSV export"
    """
    text = " ".join(prompt) if prompt else None
    reply = request("context", prompt=text, dry_run=True, **fields)
    if as_json:
        return say_json(reply)
    if reply["text"]:
        say(reply["text"])
    else:
        note(reply["note"])
    for hit in [*reply["hits"], *reply["passed_over"]] if fields["explain"] and prompt else []:
        say()
        say_item(hit)
        _explain(hit)


@click.command()
@options.cwd
@options.every_scope
@click.option("--markdown", is_flag=True, help="As a list for CLAUDE.md or AGENTS.md.")
@options.as_json
def rules(cwd: str, every_scope: bool, markdown: bool, as_json: bool) -> None:
    """List your standing rules, with how often each had to be said.

    \b
    Example:
      claude-mem rules --markdown >> CLAUDE.md
    """
    reply = request("rules", cwd=cwd, all=every_scope)
    if as_json:
        return say_json(reply)
    for rule in reply["rules"]:
        text = " ".join(rule["text"].split())
        say(f"- {text}" if markdown else f"{rule['times']:>3}×  {text}  (#{rule['id']})")
    if not reply["rules"]:
        note("No rules here yet. State one in a conversation, or use `claude-mem remember`.")


def _explain(hit: Json) -> None:
    for total, parts in (
        (f"score {hit['score']:.2f}", "explain"),
        (f"probability {hit['probability']:.2f}", "odds"),
    ):
        largest = sorted(hit[parts].items(), key=lambda part: -abs(part[1]))
        say(f"  = {total}: {', '.join(f'{name} {share:+.2f}' for name, share in largest)}")
