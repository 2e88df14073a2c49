"""The articles that summaries are taken from, for a page of stories or for a query."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, Select, case, func, select

from storage.backends.sql import AnyRow, among
from storage.corrections import hidden_events
from storage.days import published_by
from storage.export import SUMMARY
from storage.schema import articles, contents


def behind_titles(
    connection: Connection, titles: Mapping[int, str], at: int | None, limit: int
) -> dict[int, list[AnyRow]]:
    """By each story's id, a few of its originals as it stood at a moment. An event that an editor hid has none.

    First comes the article that gave the title, then the rest of its event, then the most reported events; and within
    each, the latest first.
    """
    if not titles:
        return {}
    hidden = hidden_events(connection)
    headline, title = articles.c.headline, case(dict(titles), value=articles.c.story_id)
    gave_title = case((func.replace(headline, title, "") != headline, 1), else_=0)
    event = articles.c.story_id, articles.c.event_id
    own = (
        select(*articles.c["key", "story_id", "event_id", "published_at"], gave_title.label("gave_title"))
        .add_columns(func.max(gave_title).over(partition_by=event).label("beside_title"))
        .add_columns(func.count().over(partition_by=event).label("reports"))
        .where(among(connection, articles.c.story_id, titles), ~among(connection, articles.c.event_id, hidden))
        .where(articles.c.duplicate_of.is_(None), *([] if at is None else [published_by(at)]))
        .subquery()
    )
    order = own.c["gave_title", "beside_title", "reports", "event_id", "published_at", "key"]
    place = func.row_number().over(partition_by=own.c.story_id, order_by=[each.desc().nulls_last() for each in order])
    ranked = select(own.c.key, place.label("place")).subquery()
    query = select(*SUMMARY, *articles.c["key", "story_id", "event_id", "arrival", "pruned"])
    query = query.join_from(articles, ranked, ranked.c.key == articles.c.key).where(ranked.c.place <= limit)
    found = defaultdict(list)
    for row in connection.execute(query.order_by(ranked.c.place)):
        found[row.story_id].append(row)
    return found


def openings(connection: Connection, found: Select[int], chars: int) -> list[AnyRow]:
    """The headline and the start of the text of each article that a search found, the originals first."""
    text = select(func.substr(contents.c.text, 1, chars)).where(contents.c.key == articles.c.key).correlate(articles)
    query = found.with_only_columns(*articles.c["key", "event_id", "headline"], text.scalar_subquery().label("opening"))
    return list(connection.execute(query.order_by(articles.c.duplicate_of.nulls_first(), articles.c.key)))
