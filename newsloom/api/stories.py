"""Stories and their events: lists, timelines, related stories and coverage."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC
from typing import get_args

from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.api.arguments import Order
from newsloom.api.cards import Summarising
from storage import coverage, links, stories
from storage.days import Cutoff
from storage.links import Folding
from storage.lists import Filters
from storage.sections import sections_in_use
from storage.story_lists import Sort, list_stories
from storage.views import Coverage, Event, Page, Related, Story, Timeline
from streams.times import When, seconds


class Stories(Summarising):
    def stories(
        self,
        *,
        ids: str | Iterable[int | str] | None = None,
        sort: Sort | None = None,
        since: When = None,
        until: When = None,
        language: arguments.Languages = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        keyword: str | None = None,
        entity: str | None = None,
        fold: bool = False,
        prefer: str = "",
        at: When = None,
        total: bool = False,
        cards: bool = True,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Page[Story]:
        """Trending counts distinct sources in the 24 hours up to `at`, by default the newest article's time.

        With `at`, the stories are as they stood then: nothing published later shows in a title, a count or the order.
        `entity` is any of its spellings. With `fold`, an affair has one row, in the place of its first story. The row
        shows that story or, given language codes such as `prefer="pl,en"`, its story in the first that it has.
        With `timezone`, dates are days in that zone, and a story must have news in them. `total` gives `Results`.

        A page has 20 stories by trending. With `ids` it has all of those that exist, in that order, and the heirs of
        any that were merged. `cards=False` leaves out summaries, pictures, sources and entities, which is quicker.
        """
        sort = None if sort is None else arguments.one_of("sort", sort, get_args(Sort))
        wanted = None if ids is None else arguments.ids(ids)
        limit = (20 if ids is None else arguments.MAX_PAGE) if limit is None else limit
        timezone = arguments.readers_zone(timezone, self._settings)
        filters = arguments.filters(since, until, language, source, section, timezone)
        zone = filters.zone or UTC
        moment = None if (end := seconds("at", at, end=True, zone=zone)) is None else Cutoff(end, zone)
        keyword, limit = keyword and arguments.short("keyword", keyword), arguments.within("limit", limit)
        folding = Folding(arguments.codes("prefer", prefer)) if fold else None
        with self._database.reading() as connection:
            named = (self._entity(connection, entity) or 0) if entity else None
            asked = connection, sort, filters, keyword, moment, limit, cursor
            page = list_stories(*asked, ids=wanted, entity=named, folding=folding, total=total)
            return replace(page, items=self._cards(connection, page.items, moment)) if cards else page

    def story(self, story_id: int, *, cards: bool = True) -> Story:
        """Here and wherever an id is taken, that of a cluster that was merged away gives its heir."""
        with self._database.reading() as connection:
            story_id = stories.resolve(connection, "story", story_id)
            story = stories.stories_by_id(connection, [story_id])[story_id]
            return self._cards(connection, [story])[0] if cards else story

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
        language: arguments.Languages = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        key_events: int | None = None,
        linked: bool = False,
        order: Order = "oldest",
        hidden: bool = False,
    ) -> Timeline:
        """The events of a story, or those with an article that matches a query, in order.

        `key_events` keeps the ones that tell it best. `linked` adds the events of its affair in other languages, and
        `hidden` those that editors hid.
        """
        from streams.timelines import timeline

        timezone = arguments.readers_zone(timezone, self._settings)
        filters = arguments.filters(since, until, language, source, section, timezone)
        if (story_id is None) == (query is None) or (query is None and filters != Filters(zone=filters.zone)):
            raise BadQueryError("give either a story's id, or a query and any filters")
        if query is not None and (linked or hidden):
            raise BadQueryError("linked and hidden go with a story's id, and not with a query")
        count = None if key_events is None else arguments.within("key_events", key_events, most=timeline.MAX_EVENTS)
        with self._database.reading() as connection:
            if story_id is not None:
                told = timeline.timeline(connection, self._summariser, story_id, count, linked=linked, hidden=hidden)
                [story] = self._cards(connection, [told.story])
                told = replace(told, story=story, links=self._holding_cards(connection, told.links))
            else:
                from streams.query_parser import parse

                search = self._search(connection, parse(query or ""), filters)
                told = timeline.query_timeline(connection, self._summariser, query or "", search, count)
        newest_first = arguments.one_of("order", order, get_args(Order)) == "newest"
        return replace(told, events=told.events[::-1]) if newest_first else told

    def event(self, event_id: int) -> Event:
        from streams.timelines import timeline

        with self._database.reading() as connection:
            return timeline.event(connection, self._summariser, event_id)

    def related(self, story_id: int, *, limit: int = 5) -> list[Related]:
        from streams.timelines import related

        with self._database.reading() as connection:
            found = related.related(connection, self._summariser, story_id, arguments.within("limit", limit))
            return self._holding_cards(connection, found)

    def coverage(self, story_id: int) -> Coverage:
        """Who had a story first, what each outlet published and how much later, and which outlets are silent."""
        with self._database.reading() as connection:
            return self._holding_cards(connection, [coverage.coverage(connection, story_id)])[0]


def in_other_languages(loom: Stories, listed: Iterable[Story], prefer: str, most: int) -> dict[int, list[Story]]:
    """For each linked story, one story of its affair in each other language, the preferred languages first."""
    preferred, chosen = arguments.codes("prefer", prefer), {}
    with loom._database.reading() as connection:
        for story in (each for each in listed if each.linked_story_ids):
            surest: dict[str, int] = {}
            for each, code in links.affair_of(connection, story.id, story.language).items():
                surest.setdefault(code, each)
            chosen[story.id] = [surest[code] for code in dict.fromkeys([*preferred, *surest]) if code in surest][:most]
        found = stories.stories_by_id(connection, {each for own in chosen.values() for each in own}) if chosen else {}
    return {story: [found[each] for each in own] for story, own in chosen.items()}
