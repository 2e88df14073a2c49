"""Finds the articles that match a query: all of them, or the latest."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, false, func, not_, or_, select

from matcher.search.matching import Searchable
from matcher.search.query import And, Field, FieldName, Node, Not, Or, Period, Text
from matcher.text.search_terms import Lookup
from storage import deadlines, entities
from storage.backends import fulltext
from storage.backends.sql import AnyRow, among
from storage.days import Cutoff, published_in, wall_clock, zone_of
from storage.lists import Filters
from storage.schema import articles, contents

Named = Mapping[str, int]  # the entity of each name in a query
_COLUMNS: dict[FieldName, ColumnElement[Any]] = {
    "source": articles.c.outlet,
    "section": articles.c.listed_section,
    "language": articles.c.language,
}
_READ_AT_ONCE = 500
_FIRST_PAGES = 100  # matches
TIME = func.coalesce(articles.c.published_at, articles.c.ingested_at)  # an undated article is as new as its arrival


def matching(connection: Connection, query: Node, named: Named, *conditions: ColumnElement[bool]) -> Select[int]:
    """The keys of all the articles that match, and meet the conditions. Its columns may be replaced."""
    index = fulltext.index_of(connection)
    return index.articles().where(_condition(index, query, named), *conditions)


def in_zone(node: Node, zone: tzinfo) -> Node:
    """The query with its days and times, where they name no zone, as the reader's."""

    def moved(at: int | None) -> Cutoff | None:
        if at is None:
            return None
        near = 2 * at - wall_clock(at, zone)  # the offset may be another there, on the day that the clocks change
        return Cutoff(at + near - wall_clock(near, zone), zone)

    match node:
        case And(parts) | Or(parts):
            return type(node)(tuple(in_zone(part, zone) for part in parts))
        case Not(part):
            return Not(in_zone(part, zone))
        case Period(since, until, True):
            return Period(moved(since), moved(until))
    return node


def latest_keys(
    connection: Connection, query: Node, named: Named, filters: Filters, limit: int, index: fulltext.Index | None = None
) -> list[int]:
    """Of the matches that arrived last, the last first."""
    index = index or fulltext.index_of(connection)
    words, others = _words_apart(query.parts if isinstance(query, And) else [query], And)
    conditions = [*(_condition(index, part, named) for part in others), *filters.on_articles()]
    if words is None:
        found = index.articles().where(*conditions).order_by(articles.c.key.desc())
        return list(connection.scalars(found.limit(limit)))
    # Without this, a search of a past span would pass all the matches that came after it.
    periods = [part for part in others if isinstance(part, Period)]
    has_end = any(each is not None for each in (filters.until, *(period.until for period in periods)))
    span = [*filters.in_span(), *(_condition(index, each, named) for each in periods)]
    keys = _keys_of(connection, *span) if has_end else None
    return index.latest(words, conditions, limit, keys) if keys is None or keys else []


def newest_keys(
    connection: Connection, query: Node, named: Named, filters: Filters, limit: int, index: fulltext.Index
) -> list[int]:
    """Those of `latest_keys`, unless old articles arrived last and would hide the newest. Then dates decide."""
    found = latest_keys(connection, query, named, filters, limit, index)
    if len(found) < limit:
        return found
    own = among(connection, articles.c.key, found[: 5 * _FIRST_PAGES])
    times = connection.scalars(select(TIME).where(own).order_by(TIME.desc()).limit(_FIRST_PAGES)).all()
    # Adding 0 keeps the planner on the index of dates.
    passed_over = [articles.c.published_at > times[-1], articles.c.key + 0 < found[-1], *filters.on_articles()]
    if not (keys := _keys_of(connection, *passed_over)):
        return found
    found += connection.scalars(index.articles().where(_condition(index, query, named, keys), *passed_over))
    newest = select(articles.c.key).where(among(connection, articles.c.key, found))
    return list(connection.scalars(newest.order_by(TIME.desc(), articles.c.key.desc()).limit(limit)))


def _keys_of(connection: Connection, *conditions: ColumnElement[bool]) -> range:
    key = articles.c.key + 0  # or the planner walks along the keys until one meets the conditions
    first, last = connection.execute(select(func.min(key), func.max(key)).where(*conditions)).one()
    return range(0) if first is None else range(first, last + 1)


def _words_apart(parts: Sequence[Node], join: type[And | Or]) -> tuple[Node | None, list[Node]]:
    """The parts that the index answers, as one query, and the others."""
    words = tuple(filter(fulltext.is_words, parts))
    return join(words) if words else None, [part for part in parts if part not in words]


def _condition(index: fulltext.Index, node: Node, named: Named, keys: range | None = None) -> ColumnElement[bool]:
    """It is never NULL, which NOT would leave as it is. It need only be right for these keys."""
    if fulltext.is_words(node):
        return index.holds(node, keys)
    match node:
        case And(parts) | Or(parts):
            words, others = _words_apart(parts, type(node))
            own = (_condition(index, part, named, keys) for part in filter(None, [words, *others]))
            return (and_ if isinstance(node, And) else or_)(*own)
        case Not(part):
            return not_(_condition(index, part, named, keys))
        case Text():  # a plain search with no word in it
            return false()
        case Period(since, until):
            return and_(articles.c.published_at.is_not(None), *published_in(since, until, zone_of(since or until or 0)))
        case Field("entity", name):
            return articles.c.key.in_(entities.articles_of(named[str(name)])) if name in named else false()
        case _:
            return and_(_COLUMNS[node.name].is_not(None), _COLUMNS[node.name] == node.value)


def searchables(connection: Connection, keys: Collection[int], named: Named) -> Iterator[tuple[int, Searchable]]:
    """In order of key. Of entities, each has only those that are named here."""
    names, ordered = defaultdict(list), sorted(keys)
    for name, entity in named.items():
        names[entity].append(Field("entity", name))
    columns = articles.c.key, contents.c.title, contents.c.text, *articles.c["language", "published_at", "date_only"]
    whole = (
        select(*columns, *_COLUMNS.values()).join(contents, contents.c.key == articles.c.key).order_by(articles.c.key)
    )
    for start in range(0, len(ordered), _READ_AT_ONCE):
        chunk = ordered[start : start + _READ_AT_ONCE]
        mentioned: dict[int, list[Field]] = defaultdict(list)
        for key, entity in entities.mentioned(connection, chunk, names) if names else ():
            mentioned[key] += names[entity]
        rows = connection.execute(whole.where(among(connection, articles.c.key, chunk)))
        for key, title, text, language, at, date_only, *values in rows:
            deadlines.check()
            fields = {*map(Field, _COLUMNS, values), *mentioned[key]}
            yield key, Searchable(title, text, language, at, fields, date_only)


def latest_matches(connection: Connection, lookup: Lookup, filters: Filters, limit: int) -> list[AnyRow]:
    """Rows of key and story_id, at a cost that does not grow with the archive."""
    keys = latest_keys(connection, Text(lookup), {}, filters, limit)
    return list(
        connection.execute(select(*articles.c["key", "story_id"]).where(among(connection, articles.c.key, keys)))
    )
