"""Full-text search, grouped by story."""

from collections import defaultdict
from math import log1p

from sqlalchemy import Connection, func, select

from matcher.text.display import tidy
from matcher.text.profile import MAX_TEXT_CHARS
from matcher.text.search_terms import excerpt, parse_query
from storage.backends.sql import among
from storage.reading import cursors
from storage.reading.articles import SUMMARY, summary_fields
from storage.reading.filters import Filters
from storage.reading.matches import latest_matches
from storage.reading.stories import stories_by_id
from storage.reading.views import Hit, Page, SearchResult
from storage.schema import articles, contents

_HITS_SHOWN = 3
_EXCERPT_CHARS = 200


def search(connection: Connection, text: str, filters: Filters, limit: int, cursor: str | None) -> Page[SearchResult]:
    """Stories rank by their matches; one in a headline counts for more, and a repost for nothing."""
    query = parse_query(text)
    hits: dict[int, list[tuple[bool, bool, int]]] = defaultdict(list)
    for key, story_id, original, headline in latest_matches(connection, query, filters):
        lowered = headline.lower()
        hits[story_id].append((original is None, all(piece in lowered for piece in query.pieces), key))

    def position(story_id: int) -> tuple[int, int]:
        originals = [in_headline for original, in_headline, _ in hits[story_id] if original]
        return round(1000 * (2 * log1p(2 * sum(originals)) + log1p(len(originals)))), story_id

    after = tuple(cursors.decode(cursor, "search", 2)) if cursor else None
    ranked = sorted((each for each in map(position, hits) if after is None or each < after), reverse=True)
    page, following = cursors.cut(ranked, limit, "search", lambda each: each)
    shown = {story_id: [key for *_, key in sorted(hits[story_id])[::-1][:_HITS_SHOWN]] for _, story_id in page}
    stories = stories_by_id(connection, shown)
    rows = connection.execute(
        select(*SUMMARY, articles.c.key, func.substr(contents.c.text, 1, MAX_TEXT_CHARS).label("text"))
        .join(contents, contents.c.key == articles.c.key)
        .where(among(connection, articles.c.key, [key for keys in shown.values() for key in keys]))
    )
    found = {row.key: Hit(*summary_fields(row), excerpt(tidy(row.text), query, _EXCERPT_CHARS)) for row in rows}
    results = [
        SearchResult(stories[each], len(hits[each]), [found[key] for key in keys]) for each, keys in shown.items()
    ]
    return Page(results, following)
