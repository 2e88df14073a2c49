"""A day's news. Every word, count and rank comes from articles published by the end of that day."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, tzinfo
from itertools import product
from typing import NamedTuple

from matcher.lang import language
from matcher.search.query import Node
from matcher.text.headlines import best_first, without_outlet
from storage import alerts
from storage.backends.fulltext import prefer_index
from storage.backends.sql import AnyRow
from storage.corrections import marks
from storage.database import Connection
from storage.matches import Named
from storage.views import moment
from storage.watches import BriefingEvent, BriefingStory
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
        prefer_index(connection)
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
        shown = [(rows, self._events(rows)) for rows in chosen[:limit]]
        told = [rows for _, events in shown for rows in events[:_EVENTS_SHOWN]]
        central = [_central(rows) for rows in told]
        summaries = self._summaries(summariser, central)
        briefed = {
            rows[0].event: self._event(rows, originals[0].headline, summaries.get(rows[0].event, ""), site)
            for rows, originals in zip(told, central, strict=True)
        }
        return Part(len(chosen), [self._story(rows, events, briefed, site) for rows, events in shown])

    def _events(self, rows: list[AnyRow]) -> list[list[AnyRow]]:
        return sorted(_grouped("event", rows), key=lambda own: own[0].event in self._earlier_events)

    def _summaries(self, summariser: Summariser, central: list[list[AnyRow]]) -> dict[int, str]:
        """By event. Of one article, the headline's own if it has a text: those of several outlets read badly."""
        summaries: dict[int, str] = {}
        for place, code in product(range(_ARTICLES_READ), {rows[0].language for rows in central}):
            wanted = (rows for rows in central if rows[0].language == code and rows[0].event not in summaries)
            read = [rows[place] for rows in wanted if place < len(rows)]
            subjects = [Subject((row.key,), row.arrival, row.pruned) for row in read]
            for row, extract in zip(read, summariser.summaries(self._connection, code, subjects), strict=True):
                if extract.sentences:
                    summaries[row.event] = language(code).space.join(text for text, _ in extract.sentences[:2])
        return summaries

    def _story(
        self, rows: list[AnyRow], events: list[list[AnyRow]], briefed: dict[int, BriefingEvent], site: str
    ) -> BriefingStory:
        shown, story = [briefed[own[0].event] for own in events[:_EVENTS_SHOWN]], rows[0].story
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

    def _event(self, rows: list[AnyRow], headline: str, summary: str, site: str) -> BriefingEvent:
        event = rows[0].event
        return BriefingEvent(
            id=event,
            title=without_outlet(headline, rows[0].language),
            is_new=event not in self._earlier_events,
            summary=summary,
            link=f"{site}events/{event}",
            sources=source_names(rows),
            articles=folded(rows),
        )


def _central(rows: list[AnyRow]) -> list[AnyRow]:
    """The originals, the most typical headline first."""
    keys = {row.key for row in rows}
    originals = [row for row in rows if row.duplicate_of not in keys]
    return [originals[at] for at in best_first([row.headline for row in originals])]


def _grouped(level: str, rows: Iterable[AnyRow]) -> list[list[AnyRow]]:
    """The most reported first: by sources, then by articles, then the earliest."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, level)].append(row)
    return sorted(groups.values(), key=lambda own: (-len(source_names(own)), -len(own)))
