"""Stores mentions, spellings and editors' aliases."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, insert, or_, select

from matcher.article import Article
from matcher.entities.resolution import Alias, Spelling
from matcher.search.query import Or, all_words
from storage.backends import fulltext
from storage.backends.sql import among, insert_into, upsert_tuples
from storage.schema import aliases, articles, contents, corrections, known_names, mentions, name_pairs, spellings

Mentioned = dict[int, tuple[int, int]]  # for each spelling in an article, its vote and its weight
_SPELLING = [spellings.c[each.name] for each in fields(Spelling)]
EDITORS = ""  # the language of a known name that an editor gave
_NAMES_A_QUERY = 50


class KnownName(NamedTuple):
    spelling: int
    language: str
    kind: int
    text: str


def stored_mentions(connection: Connection, keys: Collection[int]) -> dict[int, tuple[Article, str, str | None]]:
    """Each article, its headline without the outlet's labels, and its packed mentions if any were stored with it."""
    query = select(*contents.c["key", "title", "text", "mentions"], *articles.c["language", "headline"])
    query = query.join(articles, articles.c.key == contents.c.key).where(among(connection, contents.c.key, keys))
    return {
        key: (Article("", title, text, language), headline, packed)
        for key, title, text, packed, language, headline in connection.execute(query.order_by(contents.c.key))
    }


def openings_before(connection: Connection, key: int, language: str, count: int, chars: int) -> list[str]:
    """Of the latest articles in a language, each with its headline as its first line."""
    query = select(articles.c.headline, func.substr(contents.c.text, 1, chars))
    query = query.join(contents, contents.c.key == articles.c.key).where(articles.c.language == language)
    # The lower bound keeps a rare language from having the whole archive read.
    query = query.where(articles.c.key.between(key - 20 * count, key - 1)).order_by(articles.c.key.desc())
    return [f"{headline}\n{text}" for headline, text in connection.execute(query.limit(count))]


def articles_naming(connection: Connection, names: Sequence[str], limit: int, before: int | None = None) -> set[int]:
    """The latest that the search index has for these names, with at most `limit` for each few of them."""
    found: set[int] = set()
    wanted = list(filter(fulltext.is_words, map(all_words, names)))
    earlier, keys = ([], None) if before is None else ([articles.c.key < before], range(before))
    if not wanted:
        return found
    index = fulltext.index_of(connection)
    for start in range(0, len(wanted), _NAMES_A_QUERY):
        any_name = Or(tuple(wanted[start : start + _NAMES_A_QUERY]))
        found.update(index.latest(any_name, earlier, limit, keys))
    return found


def all_known(connection: Connection) -> list[KnownName]:
    query = select(known_names, spellings.c.text).join(spellings, spellings.c.id == known_names.c.spelling)
    return [KnownName(*row) for row in connection.execute(query.order_by(*known_names.primary_key))]


def save_known(connection: Connection, added: Collection[KnownName], withdrawn: Collection[int]) -> None:
    """`withdrawn` are spellings that no editor gives any longer."""
    if withdrawn:
        connection.execute(delete(known_names).where(among(connection, known_names.c.spelling, withdrawn)))
    upsert_tuples(connection, known_names, list({each[:2]: each[:3] for each in added}.values()))


def forget_learned(connection: Connection, ids: Collection[int] | None = None) -> bool:
    """These known names, or all. Returns whether there were any."""
    chosen = [] if ids is None else [among(connection, known_names.c.spelling, ids)]
    return connection.execute(delete(known_names).where(*chosen)).rowcount > 0


def aliases_version(connection: Connection) -> tuple[int, ...]:
    """It changes with each correction of aliases, and each undoing."""
    return tuple(connection.execute(select(func.count(), func.coalesce(func.max(aliases.c.correction), 0))).one())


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


def latest_of_stories(connection: Connection, stories: Collection[int], count: int) -> dict[int, list[int]]:
    """The keys of each one's latest articles."""
    place = func.row_number().over(partition_by=articles.c.story_id, order_by=articles.c.key.desc()).label("place")
    own = select(articles.c.story_id, articles.c.key, place).where(among(connection, articles.c.story_id, stories))
    ranked, found = own.subquery(), defaultdict(list)
    for story, key, _ in connection.execute(select(ranked).where(ranked.c.place <= count).order_by(ranked.c.key)):
        found[story].append(key)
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
