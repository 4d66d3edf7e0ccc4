"""The `claude-mem` command. Each sub-command is imported only when it is run."""

import contextlib
import sys
from importlib import import_module

import click

from .errors import MemError
from .release import RELEASE
from .terminal import note

# A command's name, and where it is in claude_mem.client.commands.
COMMANDS = {
    "init": "init:init",
    "connect": "connect:connect",
    "disconnect": "connect:disconnect",
    "service": "service:service",
    "search": "recall:search",
    "context": "recall:context",
    "rules": "recall:rules",
    "remember": "memories:remember",
    "get": "memories:get",
    "list": "memories:list_memories",
    "show": "memories:show",
    "sessions": "work:sessions",
    "handoff": "work:handoff",
    "edit": "curate:edit",
    "pin": "curate:pin",
    "archive": "curate:archive",
    "restore": "curate:restore",
    "renew": "curate:renew",
    "review": "curate:review",
    "forget": "erase:forget",
    "wipe": "erase:wipe",
    "injections": "activity:injections",
    "dismiss": "activity:dismiss",
    "projects": "projects:projects",
    "ignored": "projects:ignored",
    "ui": "ui:ui",
    "export": "transfer:export",
    "import": "transfer:import_file",
    "link": "link:link",
    "unlink": "link:unlink",
    "status": "health:status",
    "doctor": "doctor:doctor",
    "sync": "health:sync",
    "logs": "health:logs",
    "daemon": "daemon:daemon",
    "hook": "pipes:hook",
    "rpc": "pipes:rpc",
    "mcp": "mcp:mcp",
    "completion": "completion:completion",
    "nvim": "completion:nvim",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"{__package__}.commands.{module}"), name)
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(RELEASE)
def cli() -> None:
    """A local long-term memory for coding assistants.

    \b
    Example:
      claude-mem init
      claude-mem search "why do exports stream?"
    """


def _as_text(argument: str) -> str:
    """A sentence that starts with a dash is no flag. The daemon strips the space again."""
    name = argument.partition("=")[0]
    return f" {argument}" if name.startswith("-") and len(name.split()) > 1 else argument


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        # Ahead of click, whose exit status 2 for a wrong flag would block the user's prompt.
        with contextlib.suppress(Exception):
            import_module(f"{__package__}.commands.pipes").run_hook(arguments[1])
        return
    try:
        cli(list(map(_as_text, arguments)), prog_name="claude-mem")
    except MemError as error:
        note(f"Error: {error.message}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error}")
        sys.exit(1)
