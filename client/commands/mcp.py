"""mcp."""

import os

import click

from . import options


@click.command()
@options.cwd
@click.option("--no-project", is_flag=True, help="Save to global, and search every project.")
def mcp(cwd: str, no_project: bool) -> None:
    """Serve the memory to an assistant, by MCP over stdio.

    \b
    Example:
      claude mcp add claude-mem -- claude-mem mcp
    """
    from ..mcp_server import build_server  # too slow to import for --help

    if "${" in cwd:  # an editor with no folder open leaves its variable as it is
        cwd = os.getcwd()
    # Claude Desktop's Code tab starts Desktop's entry in place of Claude Code's, in a project.
    if no_project and (project := os.environ.get("CLAUDE_PROJECT_DIR")):
        cwd, no_project = project, False
    build_server(None if no_project or cwd == "/" else cwd).run()
