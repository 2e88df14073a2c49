"""The commands for feeds."""

import click

COMMANDS: tuple[click.Command, ...] = ()
