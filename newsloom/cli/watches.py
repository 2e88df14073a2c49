"""The commands for watches."""

import click

COMMANDS: tuple[click.Command, ...] = ()
