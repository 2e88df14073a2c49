"""The commands that find stories and articles."""

import sys
from datetime import tzinfo
from functools import partial
from typing import Any, get_args

import click

from newsloom import Hit, Newsloom, Results, SearchResult
from newsloom.cli import options
from newsloom.cli.terminal import day, line, minute, say, say_next_page, show
from newsloom.render.atom import articles_feed, search_feed
from newsloom.render.timelines import local
from newsloom.render.translation import count
from storage.lists import SearchSort
from streams.settings import Settings


@click.command(cls=options.QueryCommand)
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@click.option("--advanced", is_flag=True, help="TEXT is a query, as `articles` takes it.")
@click.option("--sort", type=click.Choice(get_args(SearchSort)), help="[default: relevance; for a feed, newest]")
@options.limit(20)
@options.listing
def search(words: tuple[str, ...], db: str | None, form: str | None, as_json: bool, **asked: Any) -> None:
    """Find the stories whose articles hold every word of TEXT."""
    text = " ".join(map(str.strip, words))
    asked["sort"] = asked["sort"] or ("newest" if form else "relevance")
    with Newsloom(db) as loom:
        page = loom.search(text, cards=as_json, **asked)
    if form:
        sys.stdout.write(search_feed(text, asked, page, Settings.load().site))
    else:
        show(page, as_json, partial(_show_search, zone=options.zone(asked)))


def _show_search(page: Results[SearchResult], zone: tzinfo) -> None:
    for result in page:
        story, last_day = result.story, day(local(result.story.last_at, zone))
        facts = f"  story {story.id}, {last_day}, {result.match_count} of {count(story.article_count, 'article')}"
        line((story.title, "bold"), (facts, "dim"))
        line(f"    {result.hits[0].excerpt or result.hits[0].title}")
    _say_total(page, "story")


@click.command(cls=options.QueryCommand)
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option("--sort", type=click.Choice(get_args(SearchSort)), default="newest", show_default=True, help="The order.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="The most to list.")
@options.listing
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
        show(page, as_json, partial(_show_articles, zone=options.zone(asked)))


def _show_articles(page: Results[Hit], zone: tzinfo) -> None:
    for hit in page:
        facts = (hit.source, "repost" if hit.repost else None, f"story {hit.story_id}", f"id {hit.id}")
        line(
            (minute(local(hit.published_at, zone)), "cyan"),
            "  ",
            (hit.title, "bold"),
            (f"  {', '.join(filter(None, facts))}", "dim"),
        )
        if hit.excerpt:
            line(f"{'':18}{hit.excerpt}")
    _say_total(page, "article")


def _say_total(page: Results[Any], noun: str) -> None:
    if page.total:
        say(f"{len(page.items):,} of {count(page.total, noun)}.")
    else:
        say("Nothing matches. Try fewer words, or wider filters.")
    say_next_page(page.next)
