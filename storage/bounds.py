"""Keeps the tables that grow without any new article within the limits that docs/nightly.md states."""

import time

from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, tuple_

from matcher.article import DAY
from storage.schema import feed_items, refusals
from storage.status import EXPIRED

MAX_REFUSALS, MAX_REFUSED_BYTES = 10_000, 64 * 2**20
MAX_FEED_ITEMS = 5_000  # of each feed, unless it brought more in the last week
_WEEK = 7 * DAY


def _may_go() -> ColumnElement[bool]:
    """A gap in a Kafka topic is shown as a trouble for a week, however many refusals follow it."""
    return or_(refusals.c.reason != EXPIRED, refusals.c.refused_at <= int(time.time()) - _WEEK)


def trim_refusals(connection: Connection) -> None:
    order = refusals.c.refused_at.desc(), refusals.c.digest
    size = func.sum(func.length(refusals.c.content)).over(order_by=order)
    ranked = select(refusals.c.digest, func.row_number().over(order_by=order).label("rank"), size.label("size"))
    rows = ranked.where(_may_go()).subquery()
    excess = select(rows.c.digest).where(or_(rows.c.rank > MAX_REFUSALS, rows.c.size > MAX_REFUSED_BYTES))
    # Workers of other languages trim at the same time, and must not wait for each other.
    free = select(refusals.c.digest).where(refusals.c.digest.in_(excess)).with_for_update(skip_locked=True)
    connection.execute(delete(refusals).where(refusals.c.digest.in_(free)))


def drop_refusals(connection: Connection, before: int) -> None:
    connection.execute(delete(refusals).where(refusals.c.refused_at < before, _may_go()))


def trim(connection: Connection) -> None:
    """A feed's rate needs the last week's items, and its count those that it may still list."""
    trim_refusals(connection)
    order = feed_items.c.published_at.desc(), feed_items.c.digest
    rank = func.row_number().over(partition_by=feed_items.c.feed, order_by=order)
    rows = select(feed_items, rank.label("rank")).subquery()
    old = rows.c.rank > MAX_FEED_ITEMS, rows.c.published_at < int(time.time()) - _WEEK
    excess = select(rows.c.feed, rows.c.digest).where(*old)
    connection.execute(delete(feed_items).where(tuple_(feed_items.c.feed, feed_items.c.digest).in_(excess)))
