"""The half of the Python API that only reads. It imports no torch, and numpy only where needed."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

from matcher.errors import BadQueryError
from storage.database import Database
from storage.reading import articles, changes, corrections, status, stories
from storage.reading.cursors import MAX_INTEGER
from storage.reading.filters import Filters
from storage.reading.views import (
    Article,
    Change,
    Correction,
    Event,
    Explanation,
    Page,
    Related,
    SearchResult,
    Status,
    StoredRefusal,
    Story,
    Timeline,
)
from storage.sections import sections_in_use
from streams.corrections.pairs import labelled_pairs
from streams.settings import Settings
from streams.times import When, seconds

if TYPE_CHECKING:
    from streams.timelines.summariser import Summariser

MAX_PAGE = 1000
MAX_QUERY_CHARS = 200


class Queries:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database = Database(settings.db)

    def stories(
        self,
        *,
        sort: stories.Sort = "trending",
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        keyword: str | None = None,
        at: When = None,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Page[Story]:
        """Trending counts distinct sources in the 24 hours up to `at`, by default the newest article's time."""
        if sort not in get_args(stories.Sort):
            raise BadQueryError(f"sort must be one of {', '.join(get_args(stories.Sort))}, not {sort!r}")
        filters, moment = _filters(since, until, language, source, section), seconds("at", at, end=True)
        keyword, limit = keyword and _short("keyword", keyword), _within("limit", limit)
        with self._database.reading() as connection:
            return stories.list_stories(connection, sort, filters, keyword, moment, limit, cursor)

    def story(self, story_id: int) -> Story:
        """Here and wherever an id is taken, that of a cluster that was merged away gives its heir."""
        with self._database.reading() as connection:
            story_id = stories.resolve(connection, "story", story_id)
            return stories.stories_by_id(connection, [story_id])[story_id]

    def sections(self) -> list[str]:
        """Those of the latest stories, the commonest first."""
        with self._database.reading() as connection:
            return sections_in_use(connection)

    def timeline(self, story_id: int, *, key_events: int | None = None) -> Timeline:
        """The story's events in order: all, or this many of the most reported."""
        from streams.timelines import timeline

        count = None if key_events is None else _within("key_events", key_events, most=timeline.MAX_EVENTS)
        with self._database.reading() as connection:
            return timeline.timeline(connection, self._summariser, story_id, count)

    def event(self, event_id: int) -> Event:
        from streams.timelines import timeline

        with self._database.reading() as connection:
            return timeline.event(connection, self._summariser, event_id)

    def related(self, story_id: int, *, limit: int = 5) -> list[Related]:
        from streams.timelines.related import related

        with self._database.reading() as connection:
            return related(connection, self._summariser, story_id, _within("limit", limit))

    def volumes(self, story_ids: Iterable[int], *, buckets: int = 24) -> dict[int, list[int]]:
        """For each dated story, its articles counted in equal stretches from its first to its last."""
        with self._database.reading() as connection:
            return stories.volumes(connection, list(story_ids), _within("buckets", buckets))

    def search(
        self,
        text: str,
        *,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Page[SearchResult]:
        """The stories with articles that hold every word of `text`."""
        from storage.reading import search

        filters, text = _filters(since, until, language, source, section), _short("the search text", text)
        with self._database.reading() as connection:
            return search.search(connection, text, filters, _within("limit", limit), cursor)

    def article(self, article_id: str, *, namespace: str | None = None) -> Article:
        with self._database.reading() as connection:
            return articles.article(connection, str(article_id), self._namespace(namespace))

    def explain(self, article_id: str, *, namespace: str | None = None) -> Explanation:
        from storage.reading import explanations

        with self._database.reading() as connection:
            return explanations.explain(connection, str(article_id), self._namespace(namespace))

    def changes(self, after: int = 0, *, limit: int = MAX_PAGE) -> Page[Change]:
        """The change log after this sequence number. `next` is None when there is no more for now."""
        after, limit = _within("after", after, 0, MAX_INTEGER), _within("limit", limit)
        with self._database.reading() as connection:
            found = changes.changes_after(connection, after, limit + 1)
        return Page(found[:limit], str(found[limit - 1].seq) if len(found) > limit else None)

    def last_change(self) -> int:
        with self._database.reading() as connection:
            return changes.last_seq(connection)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every article as read, with `event_id`, `story_id` and `duplicate_of`. A namespace, if set, narrows it."""
        with self._database.reading() as connection:
            yield from articles.export(connection, self._settings.namespace or None)

    def status(self) -> Status:
        with self._database.reading() as connection:
            return status.status(connection, self._database)

    def refused(self, *, limit: int = 100) -> list[StoredRefusal]:
        """The latest records that could not be taken, each with its origin and the reason."""
        with self._database.reading() as connection:
            return status.refused(connection, _within("limit", limit))

    def corrections(self, *, limit: int = 100, cursor: str | None = None) -> Page[Correction]:
        """The latest first, those that were undone included."""
        with self._database.reading() as connection:
            return corrections.list_corrections(connection, _within("limit", limit), cursor)

    def correction_pairs(self) -> Iterator[dict[str, Any]]:
        """The corrections in force, as labelled pairs that `train`, `calibrate` and `evaluate` read."""
        with self._database.reading() as connection:
            yield from labelled_pairs(connection)

    def _namespace(self, given: str | None) -> str:
        return self._settings.namespace if given is None else given

    @cached_property
    def _summariser(self) -> "Summariser":
        from matcher.model import Model
        from streams.timelines.summariser import Summariser

        return Summariser(Model(self._settings.model))


def _filters(since: When, until: When, language: str | None, source: str | None, section: str | None) -> Filters:
    return Filters(seconds("since", since), seconds("until", until, end=True), language, source, section)


def _within(name: str, value: int, least: int = 1, most: int = MAX_PAGE) -> int:
    if not least <= value <= most:
        raise BadQueryError(f"{name} must be from {least} to {most}, not {value}")
    return value


def _short(name: str, text: str) -> str:
    if len(text) > MAX_QUERY_CHARS:
        raise BadQueryError(f"{name} is longer than {MAX_QUERY_CHARS} characters")
    return text
