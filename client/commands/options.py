"""Flags that several commands share."""

import os

import click

TYPES = click.Choice(["decision", "preference", "fact", "warning", "summary"], case_sensitive=False)

as_json = click.option("--json", "as_json", is_flag=True, help="Print the reply as JSON.")
cwd = click.option(
    "--cwd",
    metavar="FOLDER",
    default=".",
    callback=lambda _context, _option, folder: os.path.abspath(os.path.expanduser(folder)),
    help="Take the project of this folder, not of the current one.",
)
scope = click.option("--scope", help="global, project, project:NAME or session:ID.")
every_scope = click.option("--all", "every_scope", is_flag=True, help="Every scope.")
only_type = click.option("--type", "type_", type=TYPES, help="Only memories of this type.")
only_tag = click.option("--tag", "tags", multiple=True, help="Only memories with this tag.")
yes = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
expires = click.option("--expires", metavar="WHEN", help="A date (2027-03-01) or a span (30d).")
