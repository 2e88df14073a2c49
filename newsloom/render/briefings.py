"""A briefing as a document."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from newsloom.render.blocks import Block, Span, as_html, as_markdown
from newsloom.render.translation import count, translate
from storage.outlets import outlet_id
from storage.views import ArticleSummary, Original
from storage.watches import Briefing, BriefingStory
from streams.settings import zone_named

Format = Literal["markdown", "html"]
_SOURCES_LISTED = 10


def briefing_as(form: Format, briefing: Briefing, language: str) -> str:
    blocks = briefing_blocks(briefing, language)
    return as_markdown(blocks) if form == "markdown" else as_html(blocks, briefing_title(briefing, language), language)


def briefing_title(briefing: Briefing, language: str) -> str:
    title = translate(language, "Briefing for {}").format(briefing.date)
    return " · ".join([title, *briefing.watches])


def briefing_blocks(briefing: Briefing, language: str) -> list[Block]:
    t = partial(translate, language)
    blocks = [Block("title", [Span(briefing_title(briefing, language))])]
    blocks.append(Block("note", [Span(t("Time zone: {}").format(briefing.timezone))]))
    parts = (
        (t("New stories"), briefing.new, briefing.new_count),
        (t("Continuing stories"), briefing.continuing, briefing.continuing_count),
    )
    for heading, stories, total in parts:
        if stories:
            blocks.append(Block("part", [Span(heading)]))
            blocks += (block for story in stories for block in _story(briefing, story, language))
        if total > len(stories):
            blocks.append(
                Block("text", [Span(t("Not shown: {}.").format(count(total - len(stories), "story", language)))])
            )
    if not (briefing.new or briefing.continuing):
        blocks.append(Block("text", [Span(t("No news on this day."))]))
    return blocks


def story_facts(briefing: Briefing, story: BriefingStory, language: str) -> list[str]:
    t, n = partial(translate, language), partial(count, language=language)
    facts = [n(len(story.sources), "source")] if story.sources else []
    facts.append(n(story.article_count, "article"))
    if story.event_count > len(story.events):
        facts.append(t("the top {} of {}").format(len(story.events), n(story.event_count, "event")))
    if story.earlier_articles and story.first_at:
        since = story.first_at.astimezone(zone_named(briefing.timezone)).date()
        facts.append(t("running since {}").format(since))
    if not story.events[0].is_new:
        facts.append(t("further reports"))
    return facts


def by_source(originals: Sequence[Original]) -> tuple[list[ArticleSummary], int]:
    """The first article of each source, and how many sources are left out."""
    first: dict[int | str, ArticleSummary] = {}
    for article in (*originals, *(repost for each in originals for repost in each.reposts)):
        if article.source:
            first.setdefault(outlet_id(article.source), article)
    return list(first.values())[:_SOURCES_LISTED], max(0, len(first) - _SOURCES_LISTED)


def sources_note(originals: Sequence[Original], language: str) -> Iterator[Block]:
    listed, more = by_source(originals)
    spans = [span for each in listed for span in (Span(" · "), Span(each.source or "", each.url))]
    if spans:
        rest = [Span(f" · +{more}")] if more else []
        yield Block("note", [Span(translate(language, "Sources: ")), *spans[1:], *rest])


def _story(briefing: Briefing, story: BriefingStory, language: str) -> Iterator[Block]:
    yield Block("headline", [Span(story.title, story.link)])
    yield Block("note", [Span(" · ".join(story_facts(briefing, story, language)))])
    for at, event in enumerate(story.events):
        if at:
            again = [] if event.is_new else [Span(f" ({translate(language, 'further reports')})")]
            yield Block("subhead", [Span(event.title, event.link), *again])
        if event.summary:
            yield Block("text", [Span(event.summary)])
        yield from sources_note(event.articles, language)
