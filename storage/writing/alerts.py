"""The statements of the consumer that raises alerts."""

from collections.abc import Collection

from sqlalchemy import Connection, func, or_, select

from matcher.article import DAY
from storage.backends.sql import AnyRow, among, upsert_tuples
from storage.reading.alerts import TIME, UNITS
from storage.schema import alert_articles, alerts, articles, changes

_MAX_AGE = 2 * DAY  # on arrival


def fresh_arrivals(connection: Connection, after: int, until: int) -> list[AnyRow]:
    """The new articles and new versions in a stretch of the change log, in order, with where they are now."""
    query = (
        select(changes.c.seq, changes.c.arrived, articles.c.key, *UNITS.values())
        .join(articles, articles.c.key == changes.c.article)
        .where(changes.c.seq.between(after + 1, until), or_(changes.c.arrived, changes.c.kind == "article.updated"))
        .where(articles.c.ingested_at - TIME <= _MAX_AGE)
    )
    return list(connection.execute(query.order_by(changes.c.seq)))


def alerted(connection: Connection, grain: str, arrivals: Collection[AnyRow]) -> dict[tuple[int, int], int]:
    """By watch and unit, the first alert that any article now in the units of these arrivals is part of."""
    level, unit = "story" if grain == "story" else "event", UNITS[grain]
    query = (
        select(alert_articles.c.watch, unit, func.min(alert_articles.c.seq))
        .join_from(articles, alert_articles, alert_articles.c.article == articles.c.key)
        .where(among(connection, UNITS[level], {getattr(row, level) for row in arrivals}))
        .group_by(alert_articles.c.watch, unit)
    )
    return {(watch, own): seq for watch, own, seq in connection.execute(query)}


def told(connection: Connection, keys: Collection[int]) -> set[tuple[int, int]]:
    """Article and watch."""
    query = select(alert_articles.c.article, alert_articles.c.watch)
    return {
        (key, watch)
        for key, watch in connection.execute(query.where(among(connection, alert_articles.c.article, keys)))
    }


def save(connection: Connection, raised: list[tuple[int, int, int, bool]], members: list[tuple[int, int, int]]) -> None:
    """Whole rows of `alerts` and of `alert_articles`."""
    upsert_tuples(connection, alerts, raised)
    upsert_tuples(connection, alert_articles, members)
