"""The commands for the database as a whole: its schema, its change log and its export."""

import sys
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import options
from newsloom.cli.terminal import progress_line, say, show
from newsloom.render.tables import write_csv
from streams.serialising import to_json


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


@click.command()
@click.option("--after", type=int, default=0, metavar="SEQ", help="The last sequence number that you have.")
@options.together(options.db, options.json_anyway)
def changes(after: int, db: str | None) -> None:
    """Write the change log, as JSON Lines."""
    with Newsloom(db) as loom:
        while items := loom.changes(after).items:
            sys.stdout.writelines(f"{to_json(change)}\n" for change in items)
            after = items[-1].seq


@click.command()
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True, help="Of the output."
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
@options.together(options.db, options.namespace)
def export(form: str, as_json: bool, **settings: Any) -> None:
    """Write every article with its event and story."""
    with Newsloom(**settings) as loom:
        if form == "csv" and not as_json:
            write_csv(loom.export(), sys.stdout)
        else:
            sys.stdout.writelines(f"{to_json(record)}\n" for record in loom.export())
