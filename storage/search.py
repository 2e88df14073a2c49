"""Pages of a query's results, as articles or as stories."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, and_, case, false, func, literal, select, tuple_

from matcher.search.matching import passage
from matcher.search.query import Node, in_title
from matcher.text.profile import MAX_TEXT_CHARS
from storage import deadlines, lists
from storage.backends import fulltext
from storage.backends.sql import AnyRow, among
from storage.export import SUMMARY, summary_fields
from storage.lists import Filters, Found, SearchSort
from storage.matches import TIME, Named, in_zone, matching, newest_keys
from storage.schema import articles, contents
from storage.stories import stories_by_id
from storage.views import Hit, Results, SearchResult

_HITS_SHOWN = 3
_ORIGINAL = articles.c.duplicate_of.is_(None)


class Search:
    """Every match is counted and ranked, unless it is capped."""

    def __init__(self, connection: Connection, query: Node, named: Named, filters: Filters) -> None:
        query = in_zone(query, filters.zone) if filters.zone else query
        self._connection, self._query, self._named, self._filters = connection, query, named, filters
        self.found = matching(connection, query, named, *filters.on_articles())
        self._index, self._capped = fulltext.index_of(connection), False
        self._keys = range(fulltext.last_key(connection) + 1)
        words = in_title(query)
        self._title_words = self._index.to_note = words if words and fulltext.is_words(words) else None
        self._in_headline = self._index.holds(self._title_words, self._keys) if self._title_words else false()

    def cap(self, max_matches: int | None) -> "Search":
        """Leaves only the newest matches, so that the work no longer grows with the archive."""
        if max_matches is not None:
            limit = min(max_matches, len(self._keys)) + 1
            keys = newest_keys(self._connection, self._query, self._named, self._filters, limit, self._index)
            self._capped, keys = len(keys) > max_matches, keys[:max_matches]
            self.found = select(articles.c.key).where(among(self._connection, articles.c.key, keys))
            if self._title_words:
                self._in_headline = self._index.among(self._title_words, keys)
        return self

    def articles(self, sort: SearchSort, limit: int, cursor: str | None) -> Found[Hit]:
        page = self._page(self.found.with_only_columns(*self._order(sort)), f"articles-{sort}", limit, cursor)
        found = self._hits([position[-1] for position in page])
        return Found([found[position[-1]] for position in page], page.next, page.total, self._capped)

    def stories(self, sort: SearchSort, limit: int, cursor: str | None) -> Found[SearchResult]:
        """By relevance, stories rank by their matches; one in a headline counts for more, and a repost for nothing."""
        headlines = 1 + 2 * func.count(case((and_(_ORIGINAL, self._in_headline), 1)))
        rank = func.max(TIME) if sort == "newest" else headlines * headlines * (1 + func.count(case((_ORIGINAL, 1))))
        ranked = self.found.with_only_columns(rank, articles.c.story_id).group_by(articles.c.story_id)
        page = self._page(ranked, f"stories-{sort}", limit, cursor)
        ids = [story_id for _, story_id in page]
        stories, counts, hits = stories_by_id(self._connection, ids), {}, defaultdict(list)
        best = self._best_of(ids, sort)
        found = self._hits([each.key for each in best])
        for each in best:
            counts[each.story_id] = each.matches
            hits[each.story_id].append(found[each.key])
        results = [SearchResult(stories[each], counts[each], hits[each]) for each in ids]
        return Found(results, page.next, page.total, self._capped)

    def _order(self, sort: SearchSort) -> list[ColumnElement[Any]]:
        """Of articles, descending. By relevance: originals before reposts, and a match in the headline first."""
        merit = case((_ORIGINAL, 2), else_=0) + case((self._in_headline, 1), else_=0)
        return [TIME, articles.c.key] if sort == "newest" else [merit, TIME, articles.c.key]

    def _page(
        self, ranked: Select[*tuple[Any, ...]], kind: str, limit: int, cursor: str | None
    ) -> Results[Sequence[int]]:
        """The rows in descending order of all their columns."""
        listed = ranked.cte()
        total = select(func.count()).select_from(listed)
        query = select(*listed.c, total.scalar_subquery()).order_by(*(each.desc() for each in listed.c))
        if cursor:
            after = (literal(value, BigInteger) for value in lists.decode(cursor, kind, len(listed.c)))
            query = query.where(tuple_(*listed.c) < tuple_(*after))
        rows = self._connection.execute(query.limit(literal(limit + 1, BigInteger))).all()
        page, following = lists.cut([row[:-1] for row in rows], limit, kind, lambda row: row)
        return Results(list(page), following, rows[0][-1] if rows else self._connection.execute(total).scalar_one())

    def _best_of(self, story_ids: Collection[int], sort: SearchSort) -> Sequence[AnyRow]:
        story, order = articles.c.story_id, [each.desc() for each in self._order(sort)]
        place = func.row_number().over(partition_by=story, order_by=order).label("place")
        count = func.count().over(partition_by=story).label("matches")
        own = self.found.add_columns(story, place, count).where(among(self._connection, story, story_ids)).subquery()
        return self._connection.execute(select(own).where(own.c.place <= _HITS_SHOWN).order_by(own.c.place)).all()

    def _hits(self, keys: Collection[int]) -> dict[int, Hit]:
        facts = (articles.c[name] for name in ("key", "language", "event_id", "story_id", "duplicate_of"))
        query = select(*SUMMARY, *facts, func.substr(contents.c.text, 1, MAX_TEXT_CHARS).label("text"))
        query = query.join(contents, contents.c.key == articles.c.key)
        return {
            row.key: Hit(
                *summary_fields(row),
                self._passage(row.text),
                row.language,
                row.event_id,
                row.story_id,
                repost=row.duplicate_of is not None,
            )
            for row in self._connection.execute(query.where(among(self._connection, articles.c.key, keys)))
        }

    def _passage(self, text: str) -> str:
        deadlines.check()
        return passage(self._query, text)
