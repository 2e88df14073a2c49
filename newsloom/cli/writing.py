"""The commands that write to a database."""

import shlex
import sys
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import display, options
from newsloom.cli.ingesting import run_on_sources
from newsloom.cli.terminal import counts, line, progress_bar, progress_line, say, show
from streams.settings import Settings


@click.command()
@options.sources
@click.option("--replace", is_flag=True, help="Let articles replace unrelated ones that have the same id.")
@options.together(options.db, options.clustering, options.as_json)
def ingest(replace: bool, **given: Any) -> None:
    """Cluster articles, oldest first.

    A SOURCE is a file, a folder, the URL of a feed, or - for standard input. It reads JSON, JSON Lines, CSV, TSV, xlsx,
    Parquet, RSS, Atom, JSON Feed, OPML, text and HTML, plain or compressed with gzip, xz or bz2.
    """
    run_on_sources(Newsloom.ingest, "ingesting", given, replace=replace)


@click.command()
@click.option("--db", default="newsloom-demo.db", show_default=True, metavar="URL", help="Where to keep the result.")
@options.together(options.device, options.as_json)
def demo(db: str, as_json: bool, **settings: Any) -> None:
    """Cluster a bundled sample of fictional news, and show the result."""
    with Newsloom(db, **settings) as loom:
        with as_file(files("newsloom") / "sample.jsonl") as sample, progress_bar("clustering the sample") as progress:
            say(f"The sample is fictional: {counts(loom.ingest(sample, progress=progress))}.")
        page = loom.stories(sort="size", limit=100)
        show(page, as_json, display.stories)
        if not as_json:
            for language in ("en", "zh"):
                line()
                display.timeline(loom.timeline(next(story.id for story in page if story.language == language)))
    say("")
    command = sys.argv[0] if Path(sys.argv[0]).name == "newsloom" else "newsloom"
    say(f"To see it in a browser, run `{command} serve --db {shlex.quote(db) if '://' not in db else 'URL'}`")
    say(f"and open {Settings.load().site}")


@click.command()
@options.together(options.db, options.as_json)
def migrate(db: str | None, as_json: bool) -> None:
    """Create the schema, or upgrade it to this release's. After a change of PyStemmer, index again."""
    with Newsloom(db) as loom, progress_line("migrating") as progress:
        before, after = loom.migrate(progress=progress)
    said = (
        f"The schema is up to date, at version {after}." if before == after else f"The schema is now version {after}."
    )
    show({"before": before, "after": after}, as_json, lambda _: say(said))
