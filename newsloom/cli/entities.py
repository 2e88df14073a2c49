"""The command that lists entities."""

from typing import Any, get_args

import click

from matcher.entities.mentions import KINDS
from newsloom import Newsloom
from newsloom.cli import display, options
from newsloom.cli.terminal import show
from storage.entities import EntitySort


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@click.option("--kind", type=click.Choice(KINDS), help="Only these.")
@click.option("--sort", type=click.Choice(get_args(EntitySort)), default="size", show_default=True, help="The order.")
@click.option("--rebuild", is_flag=True, help="First work out entities and links again, from the articles.")
@options.together(options.limit(20), options.cursor, options.db, options.profiling, options.as_json)
def entities(words: tuple[str, ...], rebuild: bool, as_json: bool, **given: Any) -> None:
    """List people, organisations and places; with TEXT, those that have it in a spelling."""
    query = {name: given.pop(name) for name in ("kind", "sort", "limit", "cursor")}
    with Newsloom(**given) as loom:
        if rebuild:
            loom.rebuild_entities()
        show(loom.entities(" ".join(words), **query), as_json, display.entities)
