"""Links between stories: what the linker reads, what it stores, and what readers see."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, or_, select

from storage.backends.sql import AnyRow, among, upsert
from storage.schema import UNDATED, articles, contents, corrections, language_locks, stories, story_links

Pair = tuple[int, int]  # two stories in different languages, the smaller id first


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


_ENDS = story_links.c.story, story_links.c.other
_STORY, _OTHER = stories.alias(), stories.alias()
_LINKS = (
    select(story_links)
    .join(_STORY, _STORY.c.id == story_links.c.story)
    .join(_OTHER, _OTHER.c.id == story_links.c.other)
    .where(_STORY.c.articles > 0, _OTHER.c.articles > 0)  # the consumer may be a moment behind a merge
    .order_by(story_links.c.score.desc(), *_ENDS)
)
_LIVE = select(*stories.c[StoryRow._fields]).where(stories.c.originals > 0)


def pair_of(story: int, other: int) -> Pair:
    return min(story, other), max(story, other)


def links_by_story(connection: Connection, ids: Collection[int] | None = None) -> dict[int, dict[int, AnyRow]]:
    """For these stories or for all, each linked story and the link, the best first."""
    query = _LINKS if ids is None else _LINKS.where(or_(*(among(connection, end, ids) for end in _ENDS)))
    found: dict[int, dict[int, AnyRow]] = defaultdict(dict)
    for row in connection.execute(query):
        found[row.story][row.other] = found[row.other][row.story] = row
    return found


def _affair(
    story: int, partners: Callable[[int], Mapping[int, str]], language: str, taken: Collection[int] = ()
) -> dict[int, str]:
    """A story, all that is linked to it, and through those one story of each further language; with their languages.

    `partners` gives the best link first. Since a further link must bring a new language, two affairs that share a
    story in one language are not chained together in the others.
    """
    found = {story: language} | {each: code for each, code in partners(story).items() if each not in taken}
    waiting = list(found)[1:]
    for via in waiting:
        for each, code in partners(via).items():
            if each not in taken and code not in found.values():
                found[each] = code
                waiting.append(each)
    return found


def _partners(connection: Connection, *conditions: ColumnElement[bool]) -> defaultdict[int, dict[int, str]]:
    """Over the links that meet the conditions: each story's linked stories with their languages, the best first."""
    query = _LINKS.with_only_columns(*_ENDS, _STORY.c.language, _OTHER.c.language)
    found: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for story, other, language, other_language in connection.execute(query.where(*conditions)):
        found[story][other], found[other][story] = other_language, language
    return found


def affair_of(connection: Connection, story: int, language: str) -> dict[int, str]:
    """The other stories of its affair with their languages, the surest first."""

    def partners(via: int) -> dict[int, str]:
        return _partners(connection, or_(*(end == via for end in _ENDS)))[via]

    return {each: code for each, code in _affair(story, partners, language).items() if each != story}


class Folding:
    """Gives each affair of a list one row, in the place of the story that comes first."""

    def __init__(self, preferred: Sequence[str] = ()) -> None:
        self._preferred = preferred
        self._rows: dict[int, dict[int, str]] = {}

    def unfolded(
        self, connection: Connection, conditions: Sequence[ColumnElement[bool]], *rank: ColumnElement[Any]
    ) -> ColumnElement[bool]:
        """The condition that leaves out each row's later stories. `rank` is higher for the earlier."""
        # With IN, SQLite would first list every story, however few the links are.
        listed = (select(stories.c.id).where(stories.c.id == end, *conditions) for end in _ENDS)
        partners = _partners(connection, *(each.correlate_except(stories).exists() for each in listed))
        ranked = select(stories.c.id, stories.c.language).where(among(connection, stories.c.id, partners))
        taken: set[int] = set()
        self._rows = {}
        for story, language in connection.execute(ranked.order_by(*(each.desc() for each in (*rank, stories.c.id)))):
            if story not in taken:
                self._rows[story] = _affair(story, partners.__getitem__, language, taken)
                taken.update(self._rows[story])
        return ~among(connection, stories.c.id, taken - self._rows.keys())

    def shown_for(self, story: int) -> int:
        """The story of its row that is in the most preferred language, or else the story itself."""
        row = self._rows.get(story, {})
        return next((each for wanted in self._preferred for each, code in row.items() if code == wanted), story)


def languages_in_use(connection: Connection) -> dict[str, int]:
    """With how many articles have arrived in each."""
    query = select(*language_locks.c["language", "arrivals"]).where(language_locks.c.arrivals > 0)
    return {row.language: row.arrivals for row in connection.execute(query)}


def languages_of(connection: Connection, ids: Collection[int]) -> dict[int, str]:
    """Each story's language, even if it was merged away or emptied."""
    query = select(stories.c.id, stories.c.language).where(among(connection, stories.c.id, ids))
    return {row.id: row.language for row in connection.execute(query)}


def live_stories(connection: Connection, ids: Collection[int]) -> list[StoryRow]:
    rows = connection.execute(_LIVE.where(among(connection, stories.c.id, ids)).order_by(stories.c.id))
    return [StoryRow(*row) for row in rows]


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


def links_of(connection: Connection, ids: Collection[int]) -> dict[Pair, StoredLink]:
    either = or_(*(among(connection, end, ids) for end in _ENDS))
    return {(a, b): StoredLink(*link) for a, b, *link in connection.execute(select(story_links).where(either))}


def rulings(connection: Connection) -> dict[Pair, tuple[bool, int]]:
    """Whether editors have linked or unlinked a pair, and the correction. It follows merges; the latest counts."""
    query = select(corrections.c.id, corrections.c.kind, corrections.c.cluster, corrections.c.subjects)
    in_force = corrections.c.kind.in_(("link", "unlink")), corrections.c.undone_at.is_(None)
    rows = [
        (number, kind == "link", json.loads(subjects)["from_ids"][0], other)
        for number, kind, other, subjects in connection.execute(query.where(*in_force).order_by(corrections.c.id))
    ]
    current = select(stories.c.id, func.coalesce(stories.c.merged_into, stories.c.id))
    named = among(connection, stories.c.id, {each for row in rows for each in row[2:]})
    heirs = {old: heir for old, heir in connection.execute(current.where(named))}  # noqa: C416
    return {pair_of(heirs[story], heirs[other]): (linked, number) for number, linked, story, other in rows}


def save_links(connection: Connection, kept: Mapping[Pair, StoredLink], gone: Collection[Pair]) -> None:
    upsert(connection, story_links, [{"story": a, "other": b, **link._asdict()} for (a, b), link in kept.items()])
    if gone:
        one = delete(story_links).where(story_links.c.story == bindparam("a"), story_links.c.other == bindparam("b"))
        connection.execute(one, [{"a": a, "b": b} for a, b in gone])
