"""The commands that only read."""

import sys
from typing import Any, get_args

import click

from newsloom import Newsloom
from newsloom.api import MAX_PAGE
from newsloom.cli import options, render
from newsloom.cli.terminal import say, show
from newsloom.formats import write_csv
from storage.reading.stories import Sort
from streams.serialising import plain, to_json
from streams.settings import Settings


@click.command()
@click.option("--sort", type=click.Choice(get_args(Sort)), default="size", show_default=True)
@click.option("--language", metavar="CODE", help="Only stories in this language, such as zh or en.")
@click.option("--limit", type=click.IntRange(1, MAX_PAGE), default=20, show_default=True)
@click.option("--cursor", help="Go on where an earlier page ended.")
@options.together(options.db, options.as_json)
def stories(db: str | None, as_json: bool, **query: Any) -> None:
    """List stories."""
    with Newsloom(db) as loom:
        show(loom.stories(**query), as_json, render.stories)


@click.command()
@click.argument("story_id", type=int)
@options.together(options.db, options.as_json)
def timeline(story_id: int, db: str | None, as_json: bool) -> None:
    """Show how a story unfolded."""
    with Newsloom(db) as loom:
        result = loom.timeline(story_id)
    if result.story.id != story_id:
        say(f"Story {story_id} was merged into story {result.story.id}.")
    show(result, as_json, render.timeline)


@click.command()
@click.argument("article_id")
@options.together(options.db, options.namespace, options.as_json)
def explain(article_id: str, as_json: bool, **settings: Any) -> None:
    """Show why an article is where it is."""
    with Newsloom(**settings) as loom:
        show(loom.explain(article_id), as_json, render.explanation)


@click.command()
@click.option("--refused", is_flag=True, help="List the latest refused records instead.")
@options.together(options.db, options.kafka, options.group, options.as_json)
def status(refused: bool, as_json: bool, **settings: Any) -> None:
    """Show what the database holds and, where brokers are set, how far behind the workers are."""
    with Newsloom(**settings) as loom:
        if refused:
            show(loom.refused(MAX_PAGE), as_json, render.refused)
            return
        held, lag = loom.status(), loom.lag() if Settings.load(**settings).brokers else None
    show(plain(held) | {"lag": lag}, as_json, lambda _: render.status(held, lag))


@click.command()
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
@options.together(options.db, options.namespace)
def export(form: str, as_json: bool, **settings: Any) -> None:
    """Write every article with its event and story."""
    with Newsloom(**settings) as loom:
        if form == "csv" and not as_json:
            write_csv(loom.export(), sys.stdout)
        else:
            sys.stdout.writelines(f"{to_json(record)}\n" for record in loom.export())
