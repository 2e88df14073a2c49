"""The commands for the feeds that `run` polls."""

from typing import Any

import click

from newsloom import BadQueryError, Feed, Newsloom, Page
from newsloom.cli import options
from newsloom.cli.terminal import FAILED, SOME_REFUSED, line, minute, say, show, table


@click.group()
def feeds() -> None:
    """The feeds that `run` polls. It notices changes within a second."""


@feeds.command()
@click.argument("urls", nargs=-1, required=True, metavar="URL...")
@click.option("--full-text/--no-full-text", default=None, help="Replace teasers with the articles that they link to.")
@options.together(options.fetching, options.db, options.as_json)
def add(urls: tuple[str, ...], full_text: bool | None, as_json: bool, **settings: Any) -> None:
    """Add a feed, or the one that a site's page offers. A stored feed changes only in what is given anew."""
    added = []
    with Newsloom(**settings) as loom:
        for url in urls:
            try:
                added.append(loom.feeds.add(url, full_text=full_text))
            except BadQueryError as error:
                say(f"newsloom: {error}")
    if not added:
        raise click.exceptions.Exit(FAILED)
    show(added[0] if len(urls) == 1 else Page(added, None), as_json, lambda _: _show_added(added))
    for feed in added:
        if feed.state == "failing":
            say(f"{feed.url} cannot be fetched now, and will be tried again: {feed.last_error}")
    if len(added) < len(urls):
        raise click.exceptions.Exit(SOME_REFUSED)


def _show_added(added: list[Feed]) -> None:
    for feed in added:
        line(f"Feed {feed.id}: ", (f"{feed.title} ".lstrip(), "bold"), feed.url)


@feeds.command("list")
@options.together(options.db, options.as_json)
def list_feeds(db: str | None, as_json: bool) -> None:
    """Each feed, with its last success, its last error and its articles a day."""
    with Newsloom(db) as loom:
        show(loom.feeds.list(), as_json, _show_list)


def _show_list(page: Page[Feed]) -> None:
    if not page.items:
        return say("There are no feeds yet; `newsloom feeds add URL` adds one.")
    rows = (
        (
            *(feed.id, feed.state, f"{feed.articles_per_day:,.1f}"),
            feed.last_success_at and minute(feed.last_success_at),
            *(feed.title, feed.url),
            feed.last_error and f"{minute(feed.last_error_at)} {feed.last_error}",
        )
        for feed in page
    )
    return table([">feed", "state", ">a day", "last success", "title", "address", "last error"], rows)


@feeds.command()
@click.argument("feed", metavar="ID_OR_URL")
@options.together(options.db, options.as_json)
def remove(feed: str, db: str | None, as_json: bool) -> None:
    """Stop polling a feed. Its articles stay."""
    with Newsloom(db) as loom:
        removed = loom.feeds.remove(int(feed) if feed.isdecimal() else feed)
    show(removed, as_json, lambda _: line(f"Removed feed {removed.id}: {removed.url}"))


@feeds.command("import")
@click.argument("file")
@options.together(options.full_text, options.db, options.as_json)
def import_opml(file: str, full_text: bool, db: str | None, as_json: bool) -> None:
    """Add the feeds of an OPML file, or of - for standard input."""
    with Newsloom(db) as loom:
        report = loom.feeds.import_opml(file, full_text=full_text)
    for refusal in report.refusals:
        say(f"refused {refusal}")
    counts = f"{report.added:,} added, {report.repeated:,} repeated, {len(report.refusals):,} refused"
    show(report, as_json, lambda _: line(counts))
    if report.refusals:
        raise click.exceptions.Exit(SOME_REFUSED)


@feeds.command("export")
@options.db
def export_opml(db: str | None) -> None:
    """Print the feeds as OPML, without passwords."""
    with Newsloom(db) as loom:
        click.echo(loom.feeds.export_opml(), nl=False)
