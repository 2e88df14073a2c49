"""Finds the articles that match a query. The index shortlists; where it cannot tell, the text decides."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, false, func, not_, or_, select

from matcher.search.matching import Searchable, matches
from matcher.search.query import And, Field, FieldName, Node, Not, Or, Period, Text, leaves
from matcher.text.search_terms import Lookup
from storage import deadlines, entities
from storage.backends import fulltext
from storage.backends.sql import AnyRow, among, is_postgres
from storage.lists import Filters
from storage.schema import articles, contents

Named = Mapping[str, int]  # the entity of each name in a query
_COLUMNS: dict[FieldName, ColumnElement[Any]] = {
    "source": articles.c.outlet,
    "section": articles.c.listed_section,
    "language": articles.c.language,
}
_READ_AT_ONCE = 500
_REACHES = (2, 8, 32, None)  # in blocks of keys


def matching(connection: Connection, query: Node, named: Named, *conditions: ColumnElement[bool]) -> Select[int]:
    """The keys of all the articles that match, and meet the conditions. Its columns may be replaced."""
    possible = _condition(connection, query, named, certain=False)
    shortlist = fulltext.indexed_articles(connection).where(possible, *conditions)
    if not any(isinstance(leaf, Text) and _needs_text(leaf) for leaf, _ in leaves(query)):
        return shortlist
    certain = _condition(connection, query, named, certain=True)
    doubtful = connection.scalars(shortlist.where(not_(certain))).all()
    found = [key for key, article in searchables(connection, doubtful, named) if matches(query, article)]
    found += connection.scalars(shortlist.where(certain))
    return select(articles.c.key).where(among(connection, articles.c.key, found))


def _needs_text(leaf: Text) -> bool:
    return leaf.in_title or leaf.phrase is not None


def _index_tells(leaf: Text, *, certain: bool) -> bool:
    return bool(leaf.lookup.terms or leaf.lookup.prefixes) and not (certain and _needs_text(leaf))


def _tsquery(node: Node, *, certain: bool) -> str | None:
    """If it is words alone. Postgres's index answers NOT only within one tsquery; outside, each row is unpacked."""
    match node:
        case And(parts) | Or(parts):
            own = [each for part in parts if (each := _tsquery(part, certain=certain))]
            operator = " & " if isinstance(node, And) else " | "
            return f"({operator.join(own)})" if own and len(own) == len(parts) else None
        case Not(part):
            return (inner := _tsquery(part, certain=not certain)) and f"!{inner}"
        case Text(lookup) if _index_tells(node, certain=certain):
            return f"({fulltext.tsquery(lookup)})"
    return None


def _condition(connection: Connection, node: Node, named: Named, *, certain: bool) -> ColumnElement[bool]:
    """That an article certainly matches, or else that it may. It is never NULL, which NOT would leave as it is."""
    match node:
        case And(parts) | Or(parts):
            join = and_ if isinstance(node, And) else or_
            words = [part for part in parts if is_postgres(connection) and _tsquery(part, certain=certain)]
            others = [_condition(connection, part, named, certain=certain) for part in parts if part not in words]
            whole = _tsquery(type(node)(tuple(words)), certain=certain)
            return join(*others, *([fulltext.satisfies(whole)] if whole else []))
        case Not(part):
            return not_(_condition(connection, part, named, certain=not certain))
        case Text(lookup):
            return fulltext.holds(connection, lookup) if _index_tells(node, certain=certain) else false()
        case Period(since, until):
            return and_(articles.c.published_at.is_not(None), *Filters(since, until).on_articles())
        case Field("entity", name):
            return articles.c.key.in_(entities.articles_of(named[str(name)])) if name in named else false()
        case _:
            return and_(_COLUMNS[node.name].is_not(None), _COLUMNS[node.name] == node.value)


def searchables(connection: Connection, keys: Collection[int], named: Named) -> Iterator[tuple[int, Searchable]]:
    """In order of key. Of entities, each has only those that are named here."""
    names, ordered = defaultdict(list), sorted(keys)
    for name, entity in named.items():
        names[entity].append(Field("entity", name))
    columns = articles.c.key, contents.c.title, contents.c.text, articles.c.published_at, *_COLUMNS.values()
    whole = select(*columns).join(contents, contents.c.key == articles.c.key).order_by(articles.c.key)
    for start in range(0, len(ordered), _READ_AT_ONCE):
        chunk = ordered[start : start + _READ_AT_ONCE]
        mentioned: dict[int, list[Field]] = defaultdict(list)
        for key, entity in entities.mentioned(connection, chunk, names) if names else ():
            mentioned[key] += names[entity]
        for key, title, text, at, *values in connection.execute(whole.where(among(connection, articles.c.key, chunk))):
            deadlines.check()
            yield key, Searchable(title, text, at, {*map(Field, _COLUMNS, values), *mentioned[key]})


def latest_matches(connection: Connection, lookup: Lookup, filters: Filters, limit: int) -> list[AnyRow]:
    """Rows of key and story_id, at a cost that does not grow with the archive."""
    if not (lookup.terms or lookup.prefixes):
        return []
    index, key, holds = fulltext.entries(connection, lookup)
    found = (
        select(articles.c.key, articles.c.story_id)
        .select_from(index)
        .join(articles, articles.c.key == key)
        .where(holds, *filters.on_articles())
    )
    if not is_postgres(connection):
        return list(connection.execute(found.order_by(key.desc()).limit(limit)))

    # A GIN index gives matches in no order, so a common word would fetch them all. Look back in growing steps.
    rows: list[AnyRow] = []
    end = (connection.scalar(select(func.max(articles.c.key))) or 0) // fulltext.BLOCK + 1
    fulltext.prefer_index(connection)
    for reach in _REACHES:
        blocks = range(max(end - reach, 0) if reach else 0, end)
        keys = select(key).where(holds, fulltext.in_blocks(blocks)).cte().prefix_with("MATERIALIZED")
        step = select(*found.selected_columns).join(keys, keys.c.key == articles.c.key).where(*filters.on_articles())
        rows += connection.execute(step.order_by(keys.c.key.desc()).limit(limit - len(rows)))
        end = blocks.start
        if end == 0 or len(rows) == limit:
            break
    return rows
