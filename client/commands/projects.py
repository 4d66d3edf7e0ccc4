"""projects and ignored."""

import os

import click

from ..connection import request
from ..terminal import at_terminal, counted, note, say, say_json
from . import options


@click.group(invoke_without_command=True)
@options.cwd
@options.as_json
@click.pass_context
def projects(context: click.Context, cwd: str, as_json: bool) -> None:
    """List the projects, with their folders. A * marks the current one.

    \b
    Example:
      claude-mem projects
      claude-mem projects merge /home/me/old-shop github.com/acme/shop
    """
    if context.invoked_subcommand:
        return None
    reply = request("projects", cwd=cwd)
    if as_json:
        return say_json(reply)
    for project in reply["projects"]:
        held = (
            f"{counted(project['sessions'], 'conversation')}, "
            f"{counted(project['memories'], 'memory')}"
        )
        say(f"{'*' if project['current'] else ' '} {project['name']}  ({held})")
        for folder in project["folders"]:
            if folder != project["name"]:
                say(f"    {folder}")
    if not reply["projects"]:
        note("No project has anything stored yet. `claude-mem status` shows what is watched.")


@projects.command()
@click.argument("source", metavar="FROM")
@click.argument("into")
@options.yes
@options.as_json
def merge(source: str, into: str, yes: bool, as_json: bool) -> None:
    """Make the project FROM part of INTO, for good. Each is a name or a folder.

    At a terminal, it asks first.

    \b
    Example:
      claude-mem projects merge /home/me/old-shop .
    """
    if at_terminal() and not yes:
        click.confirm("A merge cannot be undone. Go on?", abort=True, err=True)
    reply = request("merge", source=source, into=into, cwd=os.getcwd())
    if as_json:
        return say_json(reply)
    say(f"{reply['merged']} is now part of {reply['into']}.")


@click.command()
@options.cwd
@options.as_json
def ignored(cwd: str, as_json: bool) -> None:
    """Show what .claude-memignore files keep out, and by which line.

    \b
    Example:
      claude-mem ignored --cwd ~/clients/acme
    """
    reply = request("ignored", cwd=cwd)
    if as_json:
        return say_json(reply)
    here = reply["here"]
    say(f"{here['cwd']} is " + (f"ignored by {here['rule']}." if here["rule"] else "not ignored."))
    for rule in reply["rules"]:
        say(f"\n{rule['name']}")
        if remark := rule["problem"] or rule["advice"]:
            say(f"  Note: {remark}.")
        if rule["sessions"]:
            say(f"  Keeps out {counted(rule['sessions'], 'conversation')}")
        for folder in rule["folders"]:
            say(f"  {folder}")
