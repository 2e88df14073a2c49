"""Finding stories and articles."""

from matcher.search.query import all_words
from newsloom.api import arguments
from newsloom.api.base import Base
from storage import export
from storage.lists import SearchSort
from storage.views import Article, Hit, Results, SearchResult
from streams.times import When


class Searching(Base):
    def search(
        self,
        text: str,
        *,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        advanced: bool = False,
        sort: SearchSort = "relevance",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[SearchResult]:
        """The stories with articles that hold every word of `text` or, if `advanced`, match it as a query."""
        if advanced:
            from streams.query_parser import parse

            query = parse(text)
        else:
            query = all_words(arguments.short("the search text", text))
        filters = arguments.filters(since, until, language, source, section, timezone)
        limit = arguments.within("limit", limit)
        with self._database.reading() as connection:
            return self._search(connection, query, filters).stories(arguments.search_sort(sort), limit, cursor)

    def articles(
        self,
        query: str,
        *,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        sort: SearchSort = "newest",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[Hit]:
        """The articles that match a query; see docs/search.md. `limit` has no ceiling."""
        from streams.query_parser import parse

        parsed = parse(query)
        filters = arguments.filters(since, until, language, source, section, timezone)
        sort, limit = arguments.search_sort(sort), arguments.positive("limit", limit)
        with self._database.reading() as connection:
            return self._search(connection, parsed, filters).articles(sort, limit, cursor)

    def article(self, article_id: str, *, namespace: str | None = None) -> Article:
        with self._database.reading() as connection:
            return export.article(connection, str(article_id), self._namespace(namespace))
