"""Links between stories: what the linker reads, what it stores, and what readers see."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select

from matcher.entities.resolution import Spelling
from storage.backends.sql import AnyRow, among, upsert
from storage.mentions import SPELLING
from storage.schema import (
    UNDATED,
    articles,
    contents,
    corrections,
    language_locks,
    mentions,
    spellings,
    stories,
    story_links,
)
from storage.schema import story_links as links

_ENDS = story_links.c.chinese, story_links.c.english
_ZH, _EN = stories.alias(), stories.alias()
_LINKS = (
    select(story_links)
    .join(_ZH, _ZH.c.id == _ENDS[0])
    .join(_EN, _EN.c.id == _ENDS[1])
    .where(_ZH.c.articles > 0, _EN.c.articles > 0)  # the consumer may be a moment behind a merge
    .order_by(story_links.c.score.desc(), *_ENDS)
)


def links_by_story(connection: Connection, ids: Collection[int] | None = None) -> dict[int, dict[int, AnyRow]]:
    """For these stories or for all, each linked story and the link, the best first."""
    query = _LINKS if ids is None else _LINKS.where(or_(*(among(connection, end, ids) for end in _ENDS)))
    found: dict[int, dict[int, AnyRow]] = defaultdict(dict)
    for row in connection.execute(query):
        found[row.chinese][row.english] = found[row.english][row.chinese] = row
    return found


def folded_away(
    connection: Connection,
    conditions: Sequence[ColumnElement[bool]],
    ranks: Callable[[Collection[int]], Mapping[int, tuple[int, ...]]],
) -> set[int]:
    """The stories of a list that are linked to one that it shows earlier. `ranks` are higher for the earlier."""
    listed = select(stories.c.id).where(*conditions).correlate(None)
    partners = defaultdict(set)
    for chinese, english in connection.execute(select(*_ENDS).where(*(end.in_(listed) for end in _ENDS))):
        partners[chinese].add(english)
        partners[english].add(chinese)
    rank = ranks(partners)
    hidden: set[int] = set()
    for story in sorted(rank, key=rank.__getitem__, reverse=True):
        if story not in hidden:
            hidden |= partners[story]
    return hidden


Pair = tuple[int, int]  # the Chinese story, and the English one
LANGUAGES = ("zh", "en")


class StoryRow(NamedTuple):
    id: int
    language: str
    originals: int
    last_arrival: int
    first_at: int | None
    last_at: int | None
    central: int


class StoredLink(NamedTuple):
    score: float
    reasons: str  # JSON
    correction: int | None = None


_LIVE = select(*(stories.c[name] for name in StoryRow._fields)).where(stories.c.originals > 0)


def has_both_languages(connection: Connection) -> bool:
    query = select(func.count()).where(language_locks.c.language.in_(LANGUAGES), language_locks.c.arrivals > 0)
    return connection.scalar(query) == len(LANGUAGES)


def live_stories(connection: Connection, ids: Collection[int]) -> list[StoryRow]:
    rows = connection.execute(_LIVE.where(among(connection, stories.c.id, ids)).order_by(stories.c.id))
    return [StoryRow(*row) for row in rows if row.language in LANGUAGES]


def largest_stories(connection: Connection, language: str, span: tuple[int, int] | None, limit: int) -> list[StoryRow]:
    """Of those that overlap the span, and the latest undated ones. With no span, of the latest to arrive."""
    own = _LIVE.where(stories.c.language == language)
    latest = own.order_by(stories.c.last_arrival.desc())
    if span is None:
        return [StoryRow(*row) for row in connection.execute(latest.limit(limit))]
    dated = own.where(stories.c.recency >= span[0], stories.c.first_at <= span[1])
    rows = connection.execute(dated.order_by(stories.c.originals.desc(), stories.c.id.desc()).limit(limit)).all()
    undated = own.where(stories.c.recency == UNDATED).order_by(stories.c.id.desc()).limit(limit // 10)
    return [StoryRow(*row) for row in (*rows, *connection.execute(undated))]


def samples(connection: Connection, rows: Collection[StoryRow], size: int) -> dict[int, list[int]]:
    """The keys of up to `size` originals of each story, spread over its latest."""
    several = [row.id for row in rows if row.originals > 1]
    rank = func.row_number().over(partition_by=articles.c.story_id, order_by=articles.c.key.desc()).label("rank")
    inside = among(connection, articles.c.story_id, several), articles.c.duplicate_of.is_(None)
    ranked = select(articles.c.story_id, articles.c.key, rank).where(*inside).subquery()
    found = defaultdict(list, {row.id: [row.central] for row in rows if row.originals == 1})
    for story, key, _ in connection.execute(select(ranked).where(ranked.c.rank <= 20 * size).order_by(ranked.c.key)):
        found[story].append(key)
    return {story: keys[:: -(-len(keys) // size)] for story, keys in found.items()}


def stored_profiles(connection: Connection, keys: Collection[int]) -> dict[int, bytes]:
    query = select(contents.c.key, contents.c.profile).where(among(connection, contents.c.key, keys))
    return {key: profile for key, profile in connection.execute(query).all() if profile}


def names_in(connection: Connection, keys: Collection[int]) -> dict[int, list[tuple[Spelling, int]]]:
    """Each article's spellings and their weights."""
    query = select(mentions.c.article, mentions.c.spelling, mentions.c.weight)
    rows = connection.execute(query.where(among(connection, mentions.c.article, keys))).all()
    named = select(*SPELLING).where(among(connection, spellings.c.id, {row[1] for row in rows}))
    known = {row[0]: Spelling(*row) for row in connection.execute(named).all()}
    found = defaultdict(list)
    for key, spelling, weight in sorted(rows):
        found[key].append((known[spelling], weight))
    return found


def links_of(connection: Connection, ids: Collection[int]) -> dict[Pair, StoredLink]:
    either = or_(among(connection, links.c.chinese, ids), among(connection, links.c.english, ids))
    return {(a, b): StoredLink(*link) for a, b, *link in connection.execute(select(links).where(either))}


def rulings(connection: Connection) -> dict[Pair, tuple[bool, int]]:
    """Whether editors have linked or unlinked a pair, and the correction. It follows merges; the latest counts."""
    query = select(corrections.c.id, corrections.c.kind, corrections.c.cluster, corrections.c.subjects)
    in_force = corrections.c.kind.in_(("link", "unlink")), corrections.c.undone_at.is_(None)
    rows = [
        (number, kind == "link", json.loads(subjects)["from_ids"][0], english)
        for number, kind, english, subjects in connection.execute(query.where(*in_force).order_by(corrections.c.id))
    ]
    current = select(stories.c.id, func.coalesce(stories.c.merged_into, stories.c.id))
    named = among(connection, stories.c.id, {each for row in rows for each in row[2:]})
    heirs = {old: heir for old, heir in connection.execute(current.where(named))}  # noqa: C416
    return {(heirs[chinese], heirs[english]): (linked, number) for number, linked, chinese, english in rows}


def save_links(connection: Connection, kept: Mapping[Pair, StoredLink], gone: Collection[Pair]) -> None:
    upsert(connection, links, [{"chinese": a, "english": b, **link._asdict()} for (a, b), link in kept.items()])
    if gone:
        one = delete(links).where(links.c.chinese == bindparam("a"), links.c.english == bindparam("b"))
        connection.execute(one, [{"a": a, "b": b} for a, b in gone])
