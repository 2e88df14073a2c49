"""The titles that readers see on events and stories."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, case, func, select

from matcher.article import DAY, Level
from matcher.text.headlines import bait, best_first, corrected, without_outlet
from storage.backends.sql import AnyRow, among
from storage.corrections import Marks, last_titles, marks, titles
from storage.schema import articles, events, stories
from storage.starts import EVENTS, from_start

_HEADLINES_COMPARED = 40
_CORRECTED_WITHIN = 3 * DAY
_ORIGINAL = articles.c.duplicate_of.is_(None)
_CENTRAL, _LATEST = articles.alias(), articles.alias()
STORIES = (
    select(*(stories.c[name] for name in ("id", "language", "events", "articles", "section")))
    .add_columns(stories.c.central, _CENTRAL.c.story_id)
    .add_columns(_CENTRAL.c.headline.label("title"), _CENTRAL.c.event_id, _LATEST.c.headline.label("latest_title"))
    .outerjoin(_CENTRAL, _CENTRAL.c.key == stories.c.central)
    .outerjoin(_LATEST, _LATEST.c.key == stories.c.latest)
)


def title_among(central: str, others: Sequence[str], language: str) -> str:
    """The central article's headline, unless that is bait or comment and another is plainer."""
    title = without_outlet(central, language)
    if bait(title) and others:
        headlines = [without_outlet(each, language) for each in others[:_HEADLINES_COMPARED]]
        return min(title, headlines[best_first(headlines)[0]], key=bait)
    return title


def story_titles(connection: Connection, rows: Sequence[AnyRow]) -> dict[int, str]:
    """Each row has its central article's headline, event and story. The headlines of that event are looked at first."""
    around = _headlines_around(connection, [row.central for row in rows if row.articles != 1])
    doubtful = {row.story_id: row.event_id for row in rows if row.articles != 1 and bait(row.title)}
    others = defaultdict(list)
    if doubtful:
        order = case((among(connection, articles.c.event_id, doubtful.values()), 0), else_=1), articles.c.key
        place = func.row_number().over(partition_by=articles.c.story_id, order_by=order).label("place")
        own = select(articles.c.story_id, articles.c.headline, place)
        ranked = own.where(among(connection, articles.c.story_id, doubtful), _ORIGINAL).subquery()
        first = select(ranked).where(ranked.c.place <= _HEADLINES_COMPARED).order_by(ranked.c.place)
        for story_id, headline, _ in connection.execute(first):
            others[story_id].append(headline)
    return {
        row.id: corrected_title(
            title_among(row.title, others[row.story_id], row.language), around[row.central], row.language
        )
        for row in rows
    }


def _headlines_around(connection: Connection, keys: Collection[int]) -> defaultdict[int, list[str]]:
    """By each article's key, those of its story's originals from the same days and from its last, in order of time."""
    found = defaultdict(list)
    if keys:
        own, when = _CENTRAL.c.published_at, articles.c.published_at
        near = when.between(own - _CORRECTED_WITHIN, own + _CORRECTED_WITHIN) | when.is_(None)
        last = select(stories.c.last_at).where(stories.c.id == _CENTRAL.c.story_id).correlate(_CENTRAL)
        near |= when >= last.scalar_subquery() - _CORRECTED_WITHIN
        query = select(_CENTRAL.c.key, articles.c.headline).where(among(connection, _CENTRAL.c.key, keys), _ORIGINAL)
        query = query.join_from(_CENTRAL, articles, (articles.c.story_id == _CENTRAL.c.story_id) & near)
        for key, headline in connection.execute(query.order_by(when.nulls_first(), articles.c.key)):
            found[key].append(headline)
    return found


def corrected_title(title: str, headlines: Sequence[str], language: str) -> str:
    found = corrected(title, headlines)
    return title if found == title else without_outlet(found, language)


def event_titles(connection: Connection, rows: Sequence[AnyRow], marked: Mapping[int, Marks]) -> dict[int, str]:
    """By each row's id, from the event that now holds its central article, read in the order that timelines do."""
    query = select(_CENTRAL.c.key.label("central"), *articles.c["key", "headline", "published_at", "date_only"])
    query = query.join_from(_CENTRAL, articles, articles.c.event_id == _CENTRAL.c.event_id)
    query = query.where(among(connection, _CENTRAL.c.key, {row.central for row in rows}))
    members = defaultdict(list)
    for each in connection.execute(query.order_by(articles.c.published_at.nulls_last(), articles.c.key)):
        members[each.central].append(each)
    return {
        row.id: event_title(
            {each.key: each.headline for each in from_start(own)},
            row.central,
            marked.get(row.id, Marks()).lead,
            row.language,
        )
        for row in rows
        if (own := members[row.central])
    }


def event_title(headlines: dict[int, str], central: int, lead: int | None, language: str) -> str:
    """`headlines` are by key, and `lead` is the article that an editor chose."""
    if lead is not None and lead in headlines:
        return without_outlet(headlines[lead], language)
    distinct = list(dict.fromkeys(headlines.values()))
    return corrected_title(title_among(headlines[central], distinct, language), distinct, language)


def cluster_titles(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, str]:
    """The titles that pages show. A cluster that was merged away is named as it last was."""
    if level == "event":
        rows = connection.execute(EVENTS.where(among(connection, events.c.id, ids))).all()
        found = event_titles(connection, rows, marks(connection))
    else:
        rows = connection.execute(STORIES.where(among(connection, stories.c.id, ids))).all()
        found = story_titles(connection, [row for row in rows if row.articles])
        for row in rows:
            if not row.articles and row.title is not None:  # one at a time, since several may be in one story now
                found |= story_titles(connection, [row])
    gone = [row.id for row in rows if not row.articles]
    return found | (last_titles(connection, level, gone) if gone else {}) | titles(connection, level, ids)
