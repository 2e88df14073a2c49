"""Finds the latest articles that hold all of a query's terms."""

from sqlalchemy import Connection, func, select

from matcher.text.search_terms import Query
from storage.backends import fulltext
from storage.backends.sql import AnyRow, is_postgres
from storage.reading.filters import Filters
from storage.schema import articles

MAX_MATCHES = 2000
_REACHES = (2, 8, 32, None)  # in blocks of keys


def latest_matches(connection: Connection, query: Query, filters: Filters, limit: int = MAX_MATCHES) -> list[AnyRow]:
    """Rows of key, story_id, duplicate_of and headline."""
    if not (query.terms or query.prefixes):
        return []
    index, key, matches = fulltext.matching(connection, query)
    found = (
        select(articles.c.key, articles.c.story_id, articles.c.duplicate_of, articles.c.headline)
        .select_from(index)
        .join(articles, articles.c.key == key)
        .where(matches, *filters.on_articles())
    )
    if not is_postgres(connection):
        return list(connection.execute(found.order_by(key.desc()).limit(limit)))

    # A GIN index gives matches in no order, so a common word would fetch them all. Look back in growing steps.
    rows: list[AnyRow] = []
    end = (connection.scalar(select(func.max(articles.c.key))) or 0) // fulltext.BLOCK + 1
    connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off; SET LOCAL work_mem = '32MB'")
    for reach in _REACHES:
        blocks = range(max(end - reach, 0) if reach else 0, end)
        keys = select(key).where(matches, fulltext.in_blocks(blocks)).cte().prefix_with("MATERIALIZED")
        step = select(*found.selected_columns).join(keys, keys.c.key == articles.c.key).where(*filters.on_articles())
        rows += connection.execute(step.order_by(keys.c.key.desc()).limit(limit - len(rows)))
        end = blocks.start
        if end == 0 or len(rows) == limit:
            break
    return rows
