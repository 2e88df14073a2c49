"""A day's news. Every word, count and rank comes from articles published by the end of that day."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from matcher.search.tree import Node
from matcher.text.headlines import best_first, without_outlet
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.reading import alerts
from storage.reading.corrections import marks
from storage.reading.matches import Named
from storage.reading.views import moment
from storage.reading.watch_views import BriefingEvent, BriefingStory
from streams.alerts.listing import folded, source_names
from streams.timelines.summariser import Subject, Summariser

_EVENTS_SHOWN = 3
_ARTICLES_READ = 3


class Part(NamedTuple):
    total: int
    stories: list[BriefingStory]


class Day:
    """The stories that had news on a day; with a query, news that matches it."""

    def __init__(self, connection: Connection, day: date, zone: tzinfo, query: Node | None, named: Named) -> None:
        self._connection = connection
        start, end = (
            int(datetime.combine(day, each, zone).timestamp()) for each in (time.min, time(23, 59, 59, fold=1))
        )
        rows = alerts.published(connection, start, end, query, named)
        stale = alerts.published_before(connection, {row.duplicate_of for row in rows} - {None}, start)
        digests = alerts.digests(connection, [row.key for row in rows])
        hidden = {event for event, own in marks(connection).items() if own.hidden}
        news = (row for row in rows if row.key not in digests and row.duplicate_of not in stale)
        self._stories = _grouped("story", (row for row in news if row.event not in hidden))
        self._earlier_articles: Counter[int] = Counter()
        self._earlier_events: set[int] = set()
        self._first_at: dict[int, int] = {}
        for story, event, count, first in alerts.earlier_reports(
            connection, [own[0].story for own in self._stories], start
        ):
            self._earlier_articles[story] += count
            self._earlier_events.add(event)
            self._first_at[story] = min(first, self._first_at.get(story, first))

    def part(self, summariser: Summariser, limit: int, site: str, *, new: bool) -> Part:
        chosen = [rows for rows in self._stories if (rows[0].story not in self._first_at) == new]
        return Part(len(chosen), [self._story(summariser, rows, site) for rows in chosen[:limit]])

    def _story(self, summariser: Summariser, rows: list[AnyRow], site: str) -> BriefingStory:
        events = sorted(_grouped("event", rows), key=lambda own: own[0].event in self._earlier_events)
        shown, story = [self._event(summariser, own, site) for own in events[:_EVENTS_SHOWN]], rows[0].story
        return BriefingStory(
            id=story,
            title=shown[0].title,
            language=rows[0].language,
            link=f"{site}stories/{story}",
            first_at=moment(self._first_at.get(story, rows[0].time)),
            earlier_articles=self._earlier_articles[story],
            article_count=len(rows),
            event_count=len(events),
            sources=source_names(rows),
            events=shown,
        )

    def _event(self, summariser: Summariser, rows: list[AnyRow], site: str) -> BriefingEvent:
        keys, event = {row.key for row in rows}, rows[0].event
        originals = [row for row in rows if row.duplicate_of not in keys]
        central = [originals[at] for at in best_first([row.headline for row in originals])]
        # Of one article, the headline's own if it has a text: sentences of several outlets do not read as one.
        subjects = [Subject((row.key,), row.arrival, row.pruned) for row in central[:_ARTICLES_READ]]
        extracts = summariser.summaries(self._connection, rows[0].language, subjects)
        sentences = next((each.sentences for each in extracts if each.sentences), [])
        return BriefingEvent(
            id=event,
            title=without_outlet(central[0].headline, rows[0].language),
            is_new=event not in self._earlier_events,
            summary=("" if rows[0].language == "zh" else " ").join(text for text, _ in sentences[:2]),
            link=f"{site}events/{event}",
            sources=source_names(rows),
            articles=folded(rows),
        )


def _grouped(level: str, rows: Iterable[AnyRow]) -> list[list[AnyRow]]:
    """The most reported first: by sources, then by articles, then the earliest."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, level)].append(row)
    return sorted(groups.values(), key=lambda own: (-len(source_names(own)), -len(own)))
