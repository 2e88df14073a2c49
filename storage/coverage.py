"""Who reported a story, and when; and who did not."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, case, func, select

from matcher.article import DAY
from storage.backends.sql import AnyRow
from storage.export import SUMMARY, summary, summary_fields
from storage.outlets import outlet_name
from storage.schema import articles
from storage.starts import sole_first, without_strays
from storage.stories import resolve, stories_by_id
from storage.views import Coverage, Headline, OutletCoverage, SilentOutlet, Story

_DAYS_AROUND = 7
_ARTICLES_READ = 20_000
_LEAST_ARTICLES = 3


def coverage(connection: Connection, story_id: int) -> Coverage:
    story_id = resolve(connection, "story", story_id)
    story = stories_by_id(connection, [story_id])[story_id]
    query = select(*SUMMARY, *articles.c["key", "event_id", "outlet", "duplicate_of"])
    query = query.where(articles.c.story_id == story_id)
    rows = connection.execute(query.order_by(articles.c.published_at.nulls_last(), articles.c.key)).all()
    reports = without_strays(rows)
    times = [row.published_at for row in reports if row.published_at is not None]
    by_outlet = defaultdict(list)
    # What came before the story's start goes last, so that no outlet is ranked by it.
    for row in sorted(rows, key=lambda row: row.published_at is not None and row.published_at < times[0]):
        by_outlet[row.outlet].append(row)
    outlets = [_outlet(own, reports[0].published_at) for own in by_outlet.values()]
    if not times:
        return Coverage(story, None, outlets, [])
    silent = _silent(connection, story, times[0], times[-1], by_outlet)
    return Coverage(story, summary(reports[0]), outlets, silent, sole_first(reports))


def _outlet(rows: Sequence[AnyRow], story_start: int) -> OutletCoverage:
    headlines = [Headline(*summary_fields(row), repost=row.duplicate_of is not None) for row in rows]
    first, reposts = headlines[0], sum(each.repost for each in headlines)
    at = rows[0].published_at
    delay = None if at is None or at < story_start else at - story_start
    return OutletCoverage(first.source, first.published_at, delay, len(rows), len(rows) - reposts, reposts, headlines)


def _silent(
    connection: Connection, story: Story, first: int, last: int, heard: Collection[int | None]
) -> list[SilentOutlet]:
    """An outlet is usually active if it published, in the story's language, on half of the days around its start."""
    at = articles.c.published_at
    around = at.between(first - _DAYS_AROUND * DAY, min(last, first + _DAYS_AROUND * DAY) + DAY)
    facts = articles.c.outlet, articles.c.source, articles.c.url, articles.c.listed_section, (at // DAY).label("day")
    near = select(*facts).where(around, articles.c.language == story.language, articles.c.outlet.is_not(None))
    sample = near.order_by(at.desc(), articles.c.key.desc()).limit(_ARTICLES_READ).cte()
    days = func.count(sample.c.day.distinct())
    alike = func.count(case((sample.c.listed_section == (story.section or ""), 1)))
    query = select(sample.c.outlet, func.max(sample.c.source), func.max(sample.c.url), func.count(), alike)
    usual = func.count() >= _LEAST_ARTICLES, 2 * days >= select(days).correlate(None).scalar_subquery()
    silent = [
        SilentOutlet(outlet_name(source, url) or "", count, in_section)
        for outlet, source, url, count, in_section in connection.execute(query.group_by(sample.c.outlet).having(*usual))
        if outlet not in heard
    ]
    return sorted(silent, key=lambda each: (-each.section_article_count, -each.article_count, each.source))


def sources_named(connection: Connection, text: str, limit: int) -> list[str]:
    """Those with this in their name, among the latest articles; the busiest first."""
    latest = select(*articles.c["outlet", "source", "url"]).order_by(articles.c.key.desc()).limit(_ARTICLES_READ).cte()
    query = select(func.max(latest.c.source), func.max(latest.c.url)).where(latest.c.outlet.is_not(None))
    rows = connection.execute(query.group_by(latest.c.outlet).order_by(func.count().desc(), latest.c.outlet))
    names = (outlet_name(source, url) or "" for source, url in rows)
    return [name for name in names if text.strip().casefold() in name.casefold()][:limit]
