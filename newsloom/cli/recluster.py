"""The command for the nightly job."""

from contextlib import nullcontext
from typing import Any

import click

from newsloom import Newsloom, ReclusterReport, Run
from newsloom.cli import options
from newsloom.cli.terminal import day, line, progress_line, show, table
from newsloom.render.translation import count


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
@options.together(options.db, options.placing, options.confidence, options.encoder, options.as_json)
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
        show(report, as_json, _show_reclustering)


def _show_reclustering(report: ReclusterReport) -> None:
    moved = f"{report.moved:,} {'would move' if report.dry_run else 'moved'}"
    older = f", with {report.older:,} from before" if report.older else ""
    line((f"{count(report.articles, 'article')} ({window(report)}{older}): {moved}", "bold"))
    kinds = ("merges", "splits", "moves")
    rows = ((level, *(getattr(report, f"{level}_{kind}") for kind in kinds)) for level in ("event", "story"))
    table(["", *(f">{kind}" for kind in kinds)], rows)
    work = f"{count(report.pairs_scored, 'pair')} scored, {report.pairs_reused:,} reused"
    line((work + (f", {count(report.reprofiled, 'article')} profiled again" if report.reprofiled else ""), "dim"))
    if report.deferred:
        line(f"{count(report.deferred, 'article')} in clusters that changed meanwhile wait for the next run.")
    for labelling in report.sections:
        line(f"Sections, {labelling.language}: {labelling.describe(report.dry_run)}")
    for each in report.examples:
        line()
        line((f"{each.level} {each.kind}: {count(each.article_count, 'article')}", "bold"))
        old = each.from_title, (f"  {each.level} {each.from_id}", "dim")
        if each.kind == "merge":
            line("    ", *old)
        else:
            line(f"    {each.article.title}")
            line(("    leaves ", "dim"), *old)
        if each.to_title:
            line(("    joins ", "dim"), each.to_title, (f"  {each.level} {each.to_id}", "dim"))


def window(run: Run | ReclusterReport) -> str:
    ends = (f"{word} {day(end)}" for word, end in (("from", run.since), ("to", run.until)) if end)
    return " ".join(ends) or "all"
