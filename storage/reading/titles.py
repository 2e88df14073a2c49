"""The titles that readers see: central, plain, and free of the outlet's name."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, case, func, select

from matcher.article import DAY
from matcher.text.headlines import bait, best_first, without_outlet
from storage.backends.sql import AnyRow, among
from storage.reading.corrections import marks, titles
from storage.reading.views import Development, moment
from storage.schema import articles, events, stories

_HEADLINES_COMPARED = 40
_ORIGINAL = articles.c.duplicate_of.is_(None)
_LATELY = case((events.c.first_at > stories.c.last_at - DAY, events.c.originals), else_=0)
_ORDER = _LATELY.desc(), events.c.first_at.desc().nulls_last(), events.c.id.desc()
_RANKED_EVENTS = (
    select(*events.c["id", "story_id", "language", "central", "first_at"])
    .add_columns(func.row_number().over(partition_by=events.c.story_id, order_by=_ORDER).label("place"))
    .join_from(events, stories, stories.c.id == events.c.story_id)
    .where(events.c.articles > 0)
)


def title_among(central: str, others: Sequence[str], language: str) -> str:
    """The central article's headline, unless that is bait or comment and another is plainer."""
    title = without_outlet(central, language)
    if bait(title) and others:
        headlines = [without_outlet(each, language) for each in others[:_HEADLINES_COMPARED]]
        return min(title, headlines[best_first(headlines)[0]], key=bait)
    return title


def story_titles(connection: Connection, rows: Sequence[AnyRow]) -> dict[int, str]:
    """Each row has its central article's headline and event. The headlines of that event are looked at first."""
    doubtful = {row.id: row.event_id for row in rows if row.articles > 1 and bait(row.title)}
    others = defaultdict(list)
    if doubtful:
        order = case((among(connection, articles.c.event_id, doubtful.values()), 0), else_=1), articles.c.key
        place = func.row_number().over(partition_by=articles.c.story_id, order_by=order).label("place")
        own = select(articles.c.story_id, articles.c.headline, place)
        ranked = own.where(among(connection, articles.c.story_id, doubtful), _ORIGINAL).subquery()
        first = select(ranked).where(ranked.c.place <= _HEADLINES_COMPARED).order_by(ranked.c.place)
        for story_id, headline, _ in connection.execute(first):
            others[story_id].append(headline)
    return {row.id: title_among(row.title, others[row.id], row.language) for row in rows}


def developments(connection: Connection, story_ids: Collection[int]) -> dict[int, Development]:
    """Of each story, the most reported event that began in its last day; or else the last to begin."""
    if not story_ids:
        return {}
    marked = marks(connection)
    hidden = among(connection, events.c.id, [each for each, own in marked.items() if own.hidden])
    ranked = _RANKED_EVENTS.where(among(connection, events.c.story_id, story_ids), ~hidden).subquery()
    latest = connection.execute(select(ranked).where(ranked.c.place == 1)).all()
    ids, headlines = [row.id for row in latest], defaultdict[int, dict[int, str]](dict)
    members = select(*articles.c["event_id", "key", "headline"]).where(among(connection, articles.c.event_id, ids))
    for event_id, key, headline in connection.execute(members.order_by(articles.c.published_at, articles.c.key)):
        headlines[event_id][key] = headline
    given, found = titles(connection, "event", ids), {}
    for row in latest:
        lead = marked[row.id].lead if row.id in marked else None
        title = given.get(row.id) or event_title(headlines[row.id], row.central, lead, row.language)
        found[row.story_id] = Development(row.id, title, moment(row.first_at))
    return found


def event_title(headlines: dict[int, str], central: int, lead: int | None, language: str) -> str:
    """`headlines` are by key, and `lead` is the article that an editor chose."""
    if lead is not None and lead in headlines:
        return without_outlet(headlines[lead], language)
    return title_among(headlines[central], list(dict.fromkeys(headlines.values())), language)
