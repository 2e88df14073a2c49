"""A day's news. Every count and rank comes from articles published by the end of that day."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from matcher.lang import language
from matcher.search.query import Node
from matcher.text.headlines import without_outlet
from storage import alerts
from storage.backends.fulltext import prefer_index
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.days import day_of, moment, published_in
from storage.links import affair_of, links_by_story
from storage.matches import Named
from storage.starts import first_reports, time_of
from storage.watches import BriefingEvent, BriefingStory
from streams.alerts.listing import folded, source_names
from streams.timelines.news import central, grouped, leads, news_among, reach, revised
from streams.timelines.summariser import Summariser

_EVENTS_SHOWN = 3


class Part(NamedTuple):
    total: int
    stories: list[BriefingStory]


class _Affair(NamedTuple):
    rows: list[AnyRow]  # of the story that is shown
    linked: list[AnyRow]  # of its stories in other languages


class Day:
    """The stories that had news on a day; with a query, news that matches it. The first of `languages` is preferred."""

    def __init__(
        self,
        connection: Connection,
        day: date,
        zone: tzinfo,
        query: Node | None,
        named: Named,
        languages: Sequence[str],
    ) -> None:
        self._connection, self._day, self._zone = connection, day, zone
        start, self._end = (
            int(datetime.combine(day, each, zone).timestamp()) for each in (time.min, time(23, 59, 59, fold=1))
        )
        prefer_index(connection)
        rows = alerts.published(connection, start, self._end, query, named, zone, languages=languages)
        stale = alerts.published_before(connection, {row.duplicate_of for row in rows} - {None}, start, zone)
        news = [row for row in news_among(connection, rows) if row.duplicate_of not in stale]
        self._affairs = self._folded(grouped("story", news), languages)
        self._earlier_articles: Counter[int] = Counter()
        self._earlier_events: set[int] = set()
        self._first_at: dict[int, datetime | None] = {}
        self._look_back(start, {row.event for row in news})

    def _folded(self, stories: list[list[AnyRow]], languages: Sequence[str]) -> list[_Affair]:
        left = {rows[0].story: rows for rows in stories}
        linked, affairs = links_by_story(self._connection, list(left)), []
        for rows in stories:
            if left.pop(story := rows[0].story, None):
                others = affair_of(self._connection, story, rows[0].language) if story in linked else {}
                own = [rows, *(left.pop(each) for each in list(left) if each in others)] if others else [rows]
                own.sort(key=lambda rows: languages.index(rows[0].language) if languages else 0)
                affairs.append(_Affair(own[0], [row for rows in own[1:] for row in rows]))
        return sorted(affairs, key=lambda each: -reach(each.rows + each.linked))

    def _look_back(self, start: int, todays: set[int]) -> None:
        """An event that began today is new, even if a stray article of an earlier day is in it."""
        stories = [each.rows[0].story for each in self._affairs]
        earlier = alerts.earlier_reports(self._connection, stories, start, self._zone)
        opening = {row.story_id: row.event_id for row in reversed(earlier)}
        in_doubt = {row.event_id for row in earlier if row.event_id in todays} | set(opening.values())
        starts = first_reports(self._connection, in_doubt, *published_in(None, self._end, self._zone))
        for story, event, count, first in earlier:
            began = moment(time_of(starts[event]) if event in starts else first)
            if began and day_of(began, self._zone) < self._day:
                self._earlier_articles[story] += count
                self._earlier_events.add(event)
                self._first_at.setdefault(story, began)

    def part(self, summariser: Summariser, limit: int, site: str, *, new: bool) -> Part:
        chosen = [each for each in self._affairs if (each.rows[0].story not in self._first_at) == new]
        shown = [(each, self._events(each.rows)) for each in _by_turns(chosen)[:limit]]
        told = [rows for _, events in shown for rows in events[:_EVENTS_SHOWN]]
        originals = [central(rows, self._end, self._zone) for rows in told]
        extracts, briefed = leads(self._connection, summariser, originals), {}
        for rows, (lead, *_) in zip(told, originals, strict=True):
            sentences = (text for text, _ in extracts[lead.event][1].sentences[:2])
            briefed[lead.event] = self._event(rows, lead, language(lead.language).space.join(sentences), site)
        return Part(len(chosen), [self._story(each, events, briefed, site) for each, events in shown])

    def _events(self, rows: list[AnyRow]) -> list[list[AnyRow]]:
        return sorted(grouped("event", rows), key=lambda own: own[0].event in self._earlier_events)

    def _story(
        self, affair: _Affair, events: list[list[AnyRow]], briefed: dict[int, BriefingEvent], site: str
    ) -> BriefingStory:
        rows = affair.rows
        shown, story = [briefed[own[0].event] for own in events[:_EVENTS_SHOWN]], rows[0].story
        return BriefingStory(
            id=story,
            title=shown[0].title,
            language=rows[0].language,
            link=f"{site}stories/{story}",
            first_at=self._first_at.get(story) or moment(rows[0].time, rows[0].date_only),
            earlier_articles=self._earlier_articles[story],
            article_count=len(rows),
            event_count=len(events),
            sources=source_names(rows),
            events=shown,
            linked_stories={row.story: row.language for row in affair.linked},
        )

    def _event(self, rows: list[AnyRow], lead: AnyRow, summary: str, site: str) -> BriefingEvent:
        revisions = ((row, at) for row in rows if (at := revised(row)))
        on_other_days = (
            at
            for row, at in revisions
            if (first := moment(row.time, row.date_only)) and day_of(first, self._zone) < day_of(at, self._zone)
        )
        return BriefingEvent(
            id=lead.event,
            title=without_outlet(lead.headline, lead.language),
            is_new=lead.event not in self._earlier_events,
            summary=summary,
            link=f"{site}events/{lead.event}",
            sources=source_names(rows),
            articles=folded(rows),
            url=lead.url or next((row.url for row in rows if row.url), None),
            revised_at=max(on_other_days, default=None),
        )


def _by_turns(affairs: list[_Affair]) -> list[_Affair]:
    """Each language keeps its order, and gets turns by the square root of its articles.

    Counts of outlets do not compare across languages: one may come through thirty feeds, and another through one.
    """
    by_language = defaultdict(list)
    for affair in affairs:
        by_language[affair.rows[0].language].append(affair)
    turns = []
    for own in by_language.values():
        share = sum(len(each.rows) for each in own) ** 0.5
        turns += [(place / share, each) for place, each in enumerate(own, 1)]
    return [affair for _, affair in sorted(turns, key=lambda turn: turn[0])]
