"""A briefing as a document."""

from collections.abc import Iterator, Sequence
from functools import partial

from newsloom.render.blocks import Block, Format, Span, as_document, reachable
from newsloom.render.translation import count, language_name, translate
from storage.days import day_of
from storage.outlets import outlet_id
from storage.views import ArticleSummary, Original
from storage.watches import Briefing, BriefingEvent, BriefingStory
from streams.settings import zone_named

_SOURCES_LISTED = 10


def briefing_as(form: Format, briefing: Briefing, language: str) -> str:
    return as_document(form, briefing_blocks(briefing, language), briefing_title(briefing, language), language)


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
        since = day_of(story.first_at, zone_named(briefing.timezone))
        facts.append(t("running since {}").format(since))
    if story.linked_stories:
        names = (language_name(language, code) for code in dict.fromkeys(story.linked_stories.values()))
        facts.append(t("also in {}").format(", ".join(names)))
    return facts + event_facts(briefing, story.events[0], language)


def event_facts(briefing: Briefing, event: BriefingEvent, language: str) -> list[str]:
    t = partial(translate, language)
    facts = [] if event.is_new else [t("further reports")]
    if event.revised_at:
        facts.append(t("revised on {}").format(day_of(event.revised_at, zone_named(briefing.timezone))))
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
    yield Block("headline", [Span(story.title, reachable(story.link, story.events[0].url))])
    yield Block("note", [Span(" · ".join(story_facts(briefing, story, language)))])
    for at, event in enumerate(story.events):
        if at:
            again = [Span(f" ({fact})") for fact in event_facts(briefing, event, language)]
            yield Block("subhead", [Span(event.title, reachable(event.link, event.url)), *again])
        if event.summary:
            yield Block("text", [Span(event.summary)])
        yield from sources_note(event.articles, language)
