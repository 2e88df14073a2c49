"""Stores mentions, spellings and editors' aliases."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Literal

from sqlalchemy import Connection, delete, func, insert, or_, select

from matcher.article import Article
from matcher.entities.resolution import Alias, Spelling
from storage.backends.sql import among, insert_into, upsert_tuples
from storage.schema import aliases, articles, contents, corrections, mentions, name_pairs, spellings

Mentioned = dict[int, tuple[int, int]]  # for each spelling in an article, its vote and its weight
_SPELLING = [spellings.c[each.name] for each in fields(Spelling)]


def stored_mentions(connection: Connection, keys: Collection[int]) -> dict[int, str | Article]:
    """Packed; or the article, where none were stored with it."""
    rows = connection.execute(
        select(contents.c.key, contents.c.mentions).where(among(connection, contents.c.key, keys))
    )
    found: dict[int, str | Article] = {key: packed for key, packed in rows.all()}  # noqa: C416
    if missing := [key for key, packed in found.items() if packed is None]:
        texts = select(contents.c.key, contents.c.title, contents.c.text, articles.c.language)
        texts = texts.join(articles, articles.c.key == contents.c.key).where(among(connection, contents.c.key, missing))
        found |= {key: Article("", title, text, language) for key, title, text, language in connection.execute(texts)}
    return found


def counted_mentions(connection: Connection, keys: Collection[int]) -> dict[int, Mentioned]:
    found: dict[int, Mentioned] = defaultdict(dict)
    for key, spelling, vote, weight in connection.execute(
        select(mentions).where(among(connection, mentions.c.article, keys))
    ):
        found[key][spelling] = vote, weight
    return found


def replace_mentions(connection: Connection, mentioned: Mapping[int, Mentioned]) -> None:
    connection.execute(delete(mentions).where(among(connection, mentions.c.article, mentioned)))
    rows = [(key, spelling, *facts) for key, own in mentioned.items() for spelling, facts in own.items()]
    upsert_tuples(connection, mentions, rows)


def spellings_by(
    connection: Connection, column: Literal["id", "entity", "surname", "sound"], values: Collection[int]
) -> list[Spelling]:
    own = spellings.c[column]
    query = select(*_SPELLING).where(own.is_not(None), among(connection, own, values))
    return [Spelling(*row) for row in connection.execute(query).all()] if values else []


def names_in(connection: Connection, keys: Collection[int]) -> dict[int, list[tuple[Spelling, int]]]:
    """Each article's spellings and their weights."""
    query = select(mentions.c.article, mentions.c.spelling, mentions.c.weight)
    rows = connection.execute(query.where(among(connection, mentions.c.article, keys))).all()
    known = {each.id: each for each in spellings_by(connection, "id", {row.spelling for row in rows})}
    found = defaultdict(list)
    for key, spelling, weight in sorted(rows):
        found[key].append((known[spelling], weight))
    return found


def save_spellings(connection: Connection, changed: Iterable[Spelling]) -> None:
    upsert_tuples(connection, spellings, list(map(attrgetter(*spellings.c.keys()), changed)))


def aliases_of(connection: Connection, ids: Collection[int]) -> list[Alias]:
    """The latest first."""
    either = or_(among(connection, aliases.c.spelling, ids), among(connection, aliases.c.other, ids))
    query = select(aliases.c.spelling, aliases.c.other, aliases.c.joined).where(either)
    return [Alias(*row) for row in connection.execute(query.order_by(aliases.c.correction.desc()))]


def editors_spellings(connection: Connection) -> list[str]:
    query = select(corrections.c.subjects).where(corrections.c.level == "entity", corrections.c.undone_at.is_(None))
    return [text for each in connection.scalars(query) for row in json.loads(each)["spellings"] for text in row]


def save_aliases(connection: Connection, correction: int, given: Iterable[Alias]) -> None:
    connection.execute(insert(aliases), [{"correction": correction, **each._asdict()} for each in set(given)])


def drop_aliases(connection: Connection, correction: int) -> set[int]:
    """Returns the spellings that they named."""
    dropped = delete(aliases).where(aliases.c.correction == correction).returning(aliases.c.spelling, aliases.c.other)
    return {each for row in connection.execute(dropped) for each in row}


def note_companions(connection: Connection, seen: Collection[tuple[int, int, int, int]]) -> list[tuple[int, int, int]]:
    """Stores rows of `name_pairs`. Returns each first spelling with each of its companions, and their count."""
    if not seen:
        return []
    rows = [dict(zip(name_pairs.c.keys(), each, strict=True)) for each in seen]
    connection.execute(insert_into(connection, name_pairs).on_conflict_do_nothing(), rows)
    pair = name_pairs.c.spelling, name_pairs.c.other
    stories = (func.count(each.distinct()) for each in (name_pairs.c.story, name_pairs.c.other_story))
    query = select(*pair, *stories).where(among(connection, pair[0], {each[0] for each in seen})).group_by(*pair)
    return [(spelling, other, min(counts)) for spelling, other, *counts in connection.execute(query)]
