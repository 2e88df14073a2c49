"""The commands that only read."""

import sys
from typing import Any, get_args

import click

from newsloom import Newsloom, NewsloomError, Page
from newsloom.api.arguments import MAX_PAGE, Order
from newsloom.api.health import status_and_lag
from newsloom.cli import display, options
from newsloom.cli.terminal import say, show
from newsloom.render.atom import articles_feed, search_feed, stories_feed
from newsloom.render.tables import write_csv
from newsloom.render.timelines import Format, timeline_as
from storage.lists import SearchSort
from storage.stories import Sort
from streams.serialising import plain, to_json
from streams.settings import Settings

_FILTERS = options.together(
    options.span,
    click.option("--language", metavar="CODE", help="Such as zh or en."),
    click.option("--source", metavar="NAME", help="A source's name, or else a URL's host."),
    click.option("--section", metavar="NAME", help="Such as politics, sport or finance."),
    click.option("--timezone", metavar="ZONE", help="Dates are days in this zone, and there must be news in them."),
)
_LISTING = options.together(
    _FILTERS,
    options.cursor,
    click.option("--format", "form", type=click.Choice(["atom"]), help="Print a feed."),
    options.db,
    options.as_json,
)


@click.command()
@click.option("--sort", type=click.Choice(get_args(Sort)), default="trending", show_default=True, help="The order.")
@click.option("--keyword", metavar="TEXT", help="Only stories with an article that holds these words.")
@click.option("--entity", metavar="NAME", help="Only stories that name it, by any of its spellings.")
@click.option("--fold", is_flag=True, help="One row for stories that are linked across languages.")
@click.option("--at", metavar="TIME", help="The list as it stood then.")
@options.limit(20)
@_LISTING
def stories(db: str | None, form: str | None, as_json: bool, **query: Any) -> None:
    """List stories."""
    with Newsloom(db) as loom:
        page = loom.stories(**query)
    if form:
        sys.stdout.write(stories_feed(page, Settings.load().site, query))
    else:
        show(page, as_json, display.stories)


@click.command(cls=options.QueryCommand)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--advanced", is_flag=True, help="TEXT is a query, as `articles` takes it.")
@click.option("--sort", type=click.Choice(get_args(SearchSort)), help="[default: relevance; for a feed, newest]")
@options.limit(20)
@_LISTING
def search(words: tuple[str, ...], db: str | None, form: str | None, as_json: bool, **asked: Any) -> None:
    """Find the stories whose articles hold every word of TEXT."""
    text = " ".join(map(str.strip, words))
    asked["sort"] = asked["sort"] or ("newest" if form else "relevance")
    with Newsloom(db) as loom:
        page = loom.search(text, **asked)
    if form:
        sys.stdout.write(search_feed(text, asked, page, Settings.load().site))
    else:
        show(page, as_json, display.search)


@click.command(cls=options.QueryCommand)
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option("--sort", type=click.Choice(get_args(SearchSort)), default="newest", show_default=True, help="The order.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most to list.")
@_LISTING
def articles(words: tuple[str, ...], db: str | None, form: str | None, as_json: bool, **asked: Any) -> None:
    """List the articles that match QUERY.

    It has words, "phrases", AND, OR, NOT or -, brackets, and the fields title:, source:, section:, language:,
    entity:, since: and until:. Put it in single quotes, so that the shell leaves it alone:

    \b
        newsloom articles '(Tesla OR 特斯拉) title:"price cut" -source:Reuters'
    """
    query = " ".join(map(str.strip, words))
    with Newsloom(db) as loom:
        page = loom.articles(query, **asked)
    if form:
        sys.stdout.write(articles_feed(query, asked, page, Settings.load().site))
    else:
        show(page, as_json, display.articles)


@click.command()
@click.argument("story_id", type=int, required=False)
@click.option("--query", metavar="QUERY", help="In place of a story: the events with an article that matches.")
@_FILTERS
@click.option("--key-events", type=int, metavar="N", help="Only the N events that tell it best.")
@click.option(
    "--order", type=click.Choice(get_args(Order)), default="oldest", help="Which come first.  [default: oldest]"
)
@click.option("--hidden", is_flag=True, help="With the events that editors hid.")
@click.option("--linked", is_flag=True, help="With the events of the linked stories of the other language.")
@click.option("--format", "form", type=click.Choice(get_args(Format)), help="Print a document or a feed.")
@options.together(options.db, options.as_json)
def timeline(story_id: int | None, form: Format | None, db: str | None, as_json: bool, **asked: Any) -> None:
    """Show how a story unfolded, or all that a query finds. The filters go with --query."""
    with Newsloom(db) as loom:
        result = loom.timeline(story_id, **asked)
    if story_id and result.story.id != story_id:
        say(f"Story {story_id} was merged into story {result.story.id}.")
    if len(result.events) + result.hidden_count < result.story.event_count and not asked["key_events"]:
        say(f"These are the {len(result.events):,} key events of {result.story.event_count:,}.")
    if form:
        settings = Settings.load()
        sys.stdout.write(timeline_as(form, result, settings.site, asked, settings.zone))
    else:
        show(result, as_json, display.timeline)


@click.command()
@click.argument("story_id", type=int)
@options.together(options.db, options.as_json)
def coverage(story_id: int, db: str | None, as_json: bool) -> None:
    """Show who reported a story, and when; and who did not."""
    with Newsloom(db) as loom:
        show(loom.coverage(story_id), as_json, display.coverage)


@click.command()
@click.argument("story_id", type=int)
@options.limit(5)
@options.together(options.db, options.as_json)
def related(story_id: int, limit: int, db: str | None, as_json: bool) -> None:
    """List the stories nearest to one."""
    with Newsloom(db) as loom:
        show(Page(loom.related(story_id, limit=limit), None), as_json, display.related)


@click.command()
@click.argument("article_id")
@options.together(options.db, options.namespace, options.as_json)
def explain(article_id: str, as_json: bool, **settings: Any) -> None:
    """Show why an article is where it is."""
    with Newsloom(**settings) as loom:
        show(loom.explain(article_id), as_json, display.explanation)


@click.command()
@click.argument("file")
@options.together(options.db, options.dates, options.placing, options.as_json)
def preview(file: str, as_json: bool, **settings: Any) -> None:
    """Show which event an article would join, without storing it.

    FILE holds one article, in any format that `ingest` reads; - is standard input.
    """
    with Newsloom(**settings) as loom:
        show(loom.preview(file), as_json, display.preview)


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
@click.option("--refused", is_flag=True, help="List the latest refused records instead.")
@options.together(options.db, options.kafka, options.group, options.as_json)
def status(refused: bool, as_json: bool, **settings: Any) -> None:
    """Show what the database holds and, where brokers are set, how far behind the workers are."""
    with Newsloom(**settings) as loom:
        if refused:
            show(loom.refused(limit=MAX_PAGE), as_json, display.refused)
            return
        held, lag = status_and_lag(loom, ask_brokers=bool(Settings.load(**settings).brokers))
    show(plain(held) | {"lag": lag}, as_json, lambda _: display.status(held, lag))
    if away := [each.cause for each in held.troubles if each.kind == "brokers_away"]:
        raise NewsloomError(away[0])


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
