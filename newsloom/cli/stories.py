"""The commands for stories: the list, a timeline, related stories and coverage."""

import sys
from datetime import UTC, tzinfo
from functools import partial
from typing import Any, get_args

import click

from newsloom import Coverage, Newsloom, Page, Related, Story, Timeline
from newsloom.api.arguments import MAX_PAGE, Order
from newsloom.cli import options
from newsloom.cli.terminal import day, line, minute, percent, say, say_next_page, show, table
from newsloom.render.atom import stories_feed
from newsloom.render.timelines import UNNAMED, Format, delay, language_mark, local, timeline_as
from newsloom.render.translation import SOURCE_LANGUAGE, count, language_name
from storage.story_lists import Sort
from streams.settings import Settings


@click.command()
@click.option("--ids", multiple=True, callback=options.joined, metavar="IDS", help="Only these, such as 12,7,31.")
@click.option("--sort", type=click.Choice(get_args(Sort)), help="[default: trending, or the order of --ids]")
@click.option("--keyword", metavar="TEXT", help="Only stories with an article that holds these words.")
@click.option("--entity", metavar="NAME", help="Only stories that name it, by any of its spellings.")
@click.option("--fold", is_flag=True, help="One row for stories that are linked across languages.")
@click.option("--prefer", default="", metavar="CODES", help="The languages to show a folded row in, such as pl,en.")
@click.option("--at", metavar="TIME", help="The list as it stood then.")
@click.option("--limit", type=click.IntRange(1, MAX_PAGE), help="The most to list.  [default: 20, or all of --ids]")
@options.listing
def stories(db: str | None, form: str | None, as_json: bool, **query: Any) -> None:
    """List stories."""
    with Newsloom(db) as loom:
        page = loom.stories(cards=bool(form or as_json), **query)
    if form:
        sys.stdout.write(stories_feed(page, Settings.load().site, query))
    else:
        show(page, as_json, partial(show_stories, zone=options.zone(query)))


def show_stories(page: Page[Story], zone: tzinfo = UTC) -> None:
    if not page.items:
        say("No stories. Add articles with `newsloom ingest FILE`, or widen the filters.")
        return
    rows = ((s.id, s.event_count, s.article_count, *_days(s, zone), s.section, _linked(s)) for s in page)
    table([">story", ">events", ">articles", ">from", ">to", "section", "title"], rows)
    say_next_page(page.next)


def _days(story: Story, zone: tzinfo) -> tuple[str, str]:
    return day(local(story.first_at, zone)), day(local(story.last_at, zone))


def _linked(story: Story) -> str:
    ids = ", ".join(map(str, story.linked_story_ids))
    title, latest = f"{story.title}  [linked: {ids}]" if ids else story.title, story.latest_development
    return f"{title}  [latest: {latest.title}]" if latest and latest.title != story.title else title


@click.command()
@click.argument("story_id", type=int, required=False)
@click.option("--query", metavar="QUERY", help="In place of a story: the events with an article that matches.")
@options.filters
@click.option("--key-events", type=int, metavar="N", help="Only the N events that tell it best.")
@click.option(
    "--order", type=click.Choice(get_args(Order)), default="oldest", help="Which come first.  [default: oldest]"
)
@click.option("--hidden", is_flag=True, help="With the events that editors hid.")
@click.option("--linked", is_flag=True, help="With the events of the same affair in other languages.")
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
        sys.stdout.write(timeline_as(form, result, Settings.load().site, asked, options.zone(asked)))
    else:
        show(result, as_json, partial(show_timeline, zone=options.zone(asked)))


def show_timeline(result: Timeline, zone: tzinfo = UTC) -> None:
    story = result.story
    line((story.title, "bold"))
    facts = f"{count(story.event_count, 'event')}, {count(story.article_count, 'article')}"
    facts = f"story {story.id}, {facts}" if story.id else facts
    line((f"{facts}, {' to '.join(_days(story, zone))} ({zone})" if story.first_at else facts, "dim"))
    if result.entities:
        line(", ".join(each.name for each in result.entities))
    for link in result.links:
        why = ", ".join([*link.shared_names, *link.shared_numbers])
        by = f"correction {link.correction_id}" if link.correction_id else percent(link.score)
        line(f"Linked to story {link.story.id}: {link.story.title}", (f"  {by}; {why}".removesuffix("; "), "dim"))
    if result.first_language:
        line(f"First reported in {language_name(SOURCE_LANGUAGE, result.first_language)}.")
    previous = None
    for event in result.events:
        line()
        of_story = "" if story.id else f" of story {event.story_id}"
        facts = f"  event {event.id}{of_story}, {count(event.article_count, 'article')}"
        when = minute(local(event.first_at, zone))
        line((when, "cyan"), "  ", language_mark(result, event), (event.title, "bold"), (facts, "dim"))
        if event.parent_id not in (None, previous):
            line((f"{'':18}follows from event {event.parent_id}", "dim"))
        previous = event.id
        for sentence in event.summary:
            line(f"{'':18}{sentence.text}", (f" [{sentence.article.source}]" if sentence.article.source else "", "dim"))
        first = event.first_source
        line((f"{'':18}{', '.join(event.keywords)}" + (f"; first reported by {first}" if first else ""), "dim"))
        for article in event.articles:
            reposts = count(len(article.reposts), "repost") if article.reposts else None
            facts = ", ".join(filter(None, (article.source, reposts, f"id {article.id}")))
            line(f"{'':18}- {article.title}", (f"  {facts}", "dim"))


@click.command()
@click.argument("story_id", type=int)
@options.limit(5)
@options.together(options.db, options.as_json)
def related(story_id: int, limit: int, db: str | None, as_json: bool) -> None:
    """List the stories nearest to one."""
    with Newsloom(db) as loom:
        show(Page(loom.related(story_id, limit=limit), None), as_json, _show_related)


def _show_related(page: Page[Related]) -> None:
    zone = Settings.load().zone
    rows = ((each.story.id, f"{each.cosine:.2f}", _days(each.story, zone)[1], each.story.title) for each in page)
    table([">story", ">cosine", ">to", "title"], rows)


@click.command()
@click.argument("story_id", type=int)
@options.together(options.db, options.as_json)
def coverage(story_id: int, db: str | None, as_json: bool) -> None:
    """Show who reported a story, and when; and who did not."""
    with Newsloom(db) as loom:
        show(loom.coverage(story_id), as_json, _show_coverage)


def _show_coverage(result: Coverage) -> None:
    line((result.story.title, "bold"))
    if result.first_source:
        zone = Settings.load().zone
        line(f"First reported by {result.first_source}, {minute(local(result.story.first_at, zone)).strip()} ({zone}).")
    line()
    rows = (
        (
            each.source or UNNAMED,
            delay(each.delay_seconds, sole=bool(result.first_source)),
            each.original_count,
            each.repost_count,
            each.headlines[0].title,
        )
        for each in result.outlets
    )
    table(["source", ">delay", ">originals", ">reposts", "first headline"], rows)
    if result.silent:
        line()
        line(("Usually active, but silent: ", "bold"), ", ".join(each.source for each in result.silent))
