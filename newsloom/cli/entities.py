"""The command that lists entities."""

from typing import Any, get_args

import click

from matcher.entities.mentions import KINDS
from newsloom import Entity, Newsloom, Page
from newsloom.cli import options
from newsloom.cli.terminal import say, say_next_page, show, table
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
        show(loom.entities(" ".join(words), **query), as_json, _show_entities)


def _show_entities(page: Page[Entity]) -> None:
    if not page.items:
        say("No entities. In a database from an earlier release, `newsloom entities --rebuild` finds them.")
        return
    rows = ((e.mention_count, e.kind, e.name, ", ".join(each.text for each in e.spellings[1:9])) for e in page)
    table([">mentions", "kind", "name", "other spellings"], rows)
    say_next_page(page.next)
