"""The commands that look after a database: the nightly job and retention."""

from contextlib import nullcontext
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import display, options
from newsloom.cli.terminal import line, progress_line, say, show
from newsloom.render.counts import count


@click.command()
@options.span
@click.option("--all", "everything", is_flag=True, help="Every article.")
@click.option("--dry-run", is_flag=True, help="Show what would change, with examples, and change nothing.")
@click.option("--force", is_flag=True, help="Go on even if more than --max-moved-share would move.")
@click.option("--sections", is_flag=True, help="Also label sections again, with TensorGCN. It needs an extra.")
@click.option(
    "--max-moved-share", type=float, help="Stop if a larger share of the articles would move.  [default: 0.5]"
)
@click.option("--quiet", is_flag=True, help="Print only errors and, with --json, the result.")
@options.together(options.db, options.placing, options.confidence, options.as_json)
def recluster(
    since: str | None,
    until: str | None,
    everything: bool,
    dry_run: bool,
    force: bool,
    sections: bool,
    quiet: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Cluster a window again, all at once, keeping ids and corrections.

    By default it takes the last week of article time and, whole, the stories that were active in it. It can run
    beside workers and readers.
    """
    with Newsloom(**settings) as loom, nullcontext(lambda _: None) if quiet else progress_line() as progress:
        report = loom.recluster(
            since=since, until=until, all=everything, dry_run=dry_run, force=force, sections=sections, progress=progress
        )
    if as_json or not quiet:
        show(report, as_json, display.reclustering)


@click.command()
@click.argument("article_id")
@options.together(options.db, options.namespace, options.profiling, options.as_json)
def delete(article_id: str, as_json: bool, **settings: Any) -> None:
    """Remove an article for good. A replay does not bring it back."""
    with Newsloom(**settings) as loom:
        reposts = loom.delete(article_id)
    show({"deleted": article_id, "reposts": reposts}, as_json, lambda _: line(f"Deleted article {article_id}."))
    if reposts:
        say(f"Much the same text stays in its {count(len(reposts), 'repost')}: {', '.join(r.id for r in reposts)}")


@click.command()
@click.option("--before", required=True, metavar="TIME", help="An ISO 8601 date or time; UTC unless it has a zone.")
@options.together(options.db, options.profiling, options.as_json)
def prune(before: str, as_json: bool, **settings: Any) -> None:
    """Drop the bodies, profiles and scores of old articles. Headlines, timelines and ids stay."""
    with Newsloom(**settings) as loom, progress_line("pruning") as progress:
        pruned = loom.prune(before, progress=progress)
    show({"pruned": pruned}, as_json, lambda _: line(f"Pruned {count(pruned, 'article')}."))
