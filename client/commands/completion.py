"""completion and nvim: what a shell and an editor load."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from ..terminal import say


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and flags in a shell.

    \b
    Example:
      eval "$(claude-mem completion bash)"
      claude-mem completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    say(completer(context.find_root().command, {}, "claude-mem", "_CLAUDE_MEM_COMPLETE").source())


@click.command()
def nvim() -> None:
    """Print the folder of the Neovim plugin.

    \b
    Example:
      ln -s "$(claude-mem nvim)" ~/.config/nvim/pack/local/start/claude-mem
    """
    say(str(Path(__file__).parents[1] / "nvim"))
