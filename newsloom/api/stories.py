"""Stories and their events: lists, timelines, related stories and coverage."""

import dataclasses
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.api.arguments import Order
from newsloom.api.base import Base
from storage import coverage, stories
from storage.lists import Filters
from storage.sections import sections_in_use
from storage.stories import Sort
from storage.views import Coverage, Event, Page, Related, Story, Timeline
from streams.times import When, seconds

if TYPE_CHECKING:
    from streams.timelines.summariser import Summariser


class Stories(Base):
    def stories(
        self,
        *,
        sort: Sort = "trending",
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        keyword: str | None = None,
        entity: str | None = None,
        fold: bool = False,
        at: When = None,
        total: bool = False,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Page[Story]:
        """Trending counts distinct sources in the 24 hours up to `at`, by default the newest article's time.

        With `at`, the stories are as they stood then: nothing published later shows in a title, a count or the order.
        `entity` is any of its spellings. With `fold`, a story that is linked to an earlier one of the list is left out.
        With `timezone`, dates are days in that zone, and a story must have news in them. `total` gives `Results`.
        """
        sort = arguments.one_of("sort", sort, get_args(Sort))
        filters = arguments.filters(since, until, language, source, section, timezone)
        moment = seconds("at", at, end=True)
        keyword, limit = keyword and arguments.short("keyword", keyword), arguments.within("limit", limit)
        with self._database.reading() as connection:
            named = (self._entity(connection, entity) or 0) if entity else None
            return stories.list_stories(
                connection, sort, filters, keyword, moment, limit, cursor, entity=named, fold=fold, total=total
            )

    def story(self, story_id: int) -> Story:
        """Here and wherever an id is taken, that of a cluster that was merged away gives its heir."""
        with self._database.reading() as connection:
            story_id = stories.resolve(connection, "story", story_id)
            return stories.stories_by_id(connection, [story_id])[story_id]

    def sections(self) -> list[str]:
        """Those of the latest stories, the commonest first."""
        with self._database.reading() as connection:
            return sections_in_use(connection)

    def sources(self, text: str = "", *, limit: int = 20) -> list[str]:
        """The outlets of the latest articles that have `text` in their name, the busiest first."""
        with self._database.reading() as connection:
            return coverage.sources_named(
                connection, arguments.short("the text", text), arguments.within("limit", limit)
            )

    def volumes(self, story_ids: Iterable[int], *, buckets: int = 24) -> dict[int, list[int]]:
        """For each dated story, its articles counted in equal stretches from its first to its last."""
        with self._database.reading() as connection:
            return stories.volumes(connection, list(story_ids), arguments.within("buckets", buckets))

    def timeline(
        self,
        story_id: int | None = None,
        *,
        query: str | None = None,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        key_events: int | None = None,
        linked: bool = False,
        order: Order = "oldest",
        hidden: bool = False,
    ) -> Timeline:
        """The events of a story, or those with an article that matches a query, in order.

        `key_events` keeps the ones that tell it best. `linked` adds the events of a story's linked stories, and
        `hidden` those that editors hid.
        """
        from streams.timelines import timeline

        filters = arguments.filters(since, until, language, source, section, timezone)
        if (story_id is None) == (query is None) or (query is None and filters != Filters()):
            raise BadQueryError("give either a story's id, or a query and any filters")
        count = None if key_events is None else arguments.within("key_events", key_events, most=timeline.MAX_EVENTS)
        with self._database.reading() as connection:
            if story_id is not None:
                told = timeline.timeline(connection, self._summariser, story_id, count, linked=linked, hidden=hidden)
            else:
                from streams.query_parser import parse

                search = self._search(connection, parse(query or ""), filters)
                told = timeline.query_timeline(connection, self._summariser, query or "", search, count)
        newest_first = arguments.one_of("order", order, get_args(Order)) == "newest"
        return dataclasses.replace(told, events=told.events[::-1]) if newest_first else told

    def event(self, event_id: int) -> Event:
        from streams.timelines import timeline

        with self._database.reading() as connection:
            return timeline.event(connection, self._summariser, event_id)

    def related(self, story_id: int, *, limit: int = 5) -> list[Related]:
        from streams.timelines import related

        with self._database.reading() as connection:
            return related.related(connection, self._summariser, story_id, arguments.within("limit", limit))

    def coverage(self, story_id: int) -> Coverage:
        """Who had a story first, what each outlet published and how much later, and which outlets are silent."""
        with self._database.reading() as connection:
            return coverage.coverage(connection, story_id)

    @cached_property
    def _summariser(self) -> "Summariser":
        from streams.timelines.summariser import Summariser

        return Summariser(self._settings)
