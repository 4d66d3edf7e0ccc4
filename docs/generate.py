"""Write the references for commands and config from the program: python docs/generate.py"""

from collections.abc import Iterator
from pathlib import Path

import click

from claude_mem.client.cli import cli
from claude_mem.client.config import template

NOTICE = "<!-- Written by docs/generate.py. -->"


def helps(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = click.Context(command, parent, name, terminal_width=96, max_content_width=96)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from helps(command.get_command(context, child) or command, child, context)


def pages() -> dict[str, str]:
    return {
        "commands.md": "\n".join([f"{NOTICE}\n# Commands\n", *helps(cli, "claude-mem")]),
        "configuration.md": f"""{NOTICE}
# Configuration

`claude-mem init` writes `config.toml`, and `claude-mem status` shows where. The file is UTF-8 and
has no sections. An unknown key or a wrong value is an error that names the file and the key; until
it is mended, nothing is captured, and hooks use the last good config. Capture then catches up.

`CLAUDE_MEM_HOME` moves config, data, logs and socket into one folder.

```toml
{template()}```
""",
    }


if __name__ == "__main__":
    for name, page in pages().items():
        Path(__file__).with_name(name).write_text(page, encoding="utf-8")
