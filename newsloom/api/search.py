"""Finding stories and articles."""

from dataclasses import replace

from matcher.search.query import all_words
from newsloom.api import arguments
from newsloom.api.cards import Summarising
from storage import export
from storage.lists import Found, SearchSort
from storage.views import Article, Hit, SearchResult
from streams.times import When


def _cap(max_matches: int | None) -> int | None:
    return None if max_matches is None else arguments.positive("max_matches", max_matches)


class Searching(Summarising):
    def search(
        self,
        text: str,
        *,
        since: When = None,
        until: When = None,
        language: arguments.Languages = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        advanced: bool = False,
        sort: SearchSort = "relevance",
        limit: int = 20,
        cursor: str | None = None,
        max_matches: int | None = None,
        cards: bool = True,
    ) -> Found[SearchResult]:
        """The stories with articles that hold every word of `text` or, if `advanced`, match it as a query.

        With `max_matches`, only that many of the newest matching articles are counted and ranked, which is quicker.
        """
        if advanced:
            from streams.query_parser import parse

            query = parse(text)
        else:
            query = all_words(arguments.short("the search text", text))
        timezone = arguments.readers_zone(timezone, self._settings)
        filters = arguments.filters(since, until, language, source, section, timezone)
        limit = arguments.within("limit", limit)
        with self._database.reading() as connection:
            search = self._search(connection, query, filters).cap(_cap(max_matches))
            page = search.stories(arguments.search_sort(sort), limit, cursor)
            return replace(page, items=self._holding_cards(connection, page.items)) if cards else page

    def articles(
        self,
        query: str,
        *,
        since: When = None,
        until: When = None,
        language: arguments.Languages = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        sort: SearchSort = "newest",
        limit: int = 20,
        cursor: str | None = None,
        max_matches: int | None = None,
    ) -> Found[Hit]:
        """The articles that match a query; see docs/search.md. `limit` has no ceiling."""
        from streams.query_parser import parse

        parsed = parse(query)
        timezone = arguments.readers_zone(timezone, self._settings)
        filters = arguments.filters(since, until, language, source, section, timezone)
        sort, limit = arguments.search_sort(sort), arguments.positive("limit", limit)
        with self._database.reading() as connection:
            return self._search(connection, parsed, filters).cap(_cap(max_matches)).articles(sort, limit, cursor)

    def article(self, article_id: str, *, namespace: str | None = None) -> Article:
        with self._database.reading() as connection:
            return export.article(connection, str(article_id), self._namespace(namespace))
