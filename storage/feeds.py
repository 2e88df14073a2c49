"""The feeds that `run` polls, and how each is doing."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from matcher.article import DAY
from matcher.errors import NotFoundError
from storage import lists
from storage.backends.sql import AnyRow, among, storable
from storage.failures import failure_columns, last_error
from storage.feed_addresses import public_url, without_password
from storage.locks import advance_counter
from storage.schema import feed_items, feeds
from storage.views import Page, moment

_RATE_DAYS = 7
_TIMES = ("added_at", "last_success_at", "last_error_at")
_MAX_TEXT_CHARS = 300


@dataclass(frozen=True, slots=True)
class Feed:
    id: int
    url: str  # without a password; over HTTP, also without what may be a token
    title: str
    state: Literal["waiting", "ok", "failing", "gone"]
    full_text: bool
    added_at: datetime | None
    last_success_at: datetime | None
    last_error_at: datetime | None
    last_error: str | None
    articles: int
    articles_per_day: float  # by their own dates, over the last week


class Location(NamedTuple):
    address: str  # with its password
    trusted: bool  # the operator named this host, so it may be private


class Polled(NamedTuple):
    """What it takes to poll a feed."""

    id: int
    name: str
    address: str
    trusted: bool
    full_text: bool


def lock(connection: Connection) -> None:
    """Take it before any change, so that no two feeds come to share an address."""
    advance_counter(connection, "feeds", 0)


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(feeds)).scalar_one()


def ids_by_url(connection: Connection) -> dict[str, int]:
    """By the address that each has, that readers are shown, and that it was added with; all without passwords."""
    rows = connection.execute(select(*feeds.c["id", "name", "url", "address"]).order_by(feeds.c.id.desc())).all()
    first = {row.name: row.id for row in rows}
    return first | {url: row.id for row in rows for url in (row.url, without_password(row.address))}


def location_of(connection: Connection, feed_id: int) -> Location:
    return Location(*connection.execute(select(feeds.c.address, feeds.c.trusted).where(feeds.c.id == feed_id)).one())


def add(connection: Connection, location: Location, title: str, *, full_text: bool) -> int:
    (feed_id,) = advance_counter(connection, "feeds", 1)
    fresh = {"id": feed_id, "name": without_password(location.address), "state": "waiting", "articles": 0}
    fresh |= {"added_at": int(time.time()), "title": _title(title), "full_text": full_text}
    connection.execute(insert(feeds).values(fresh | _columns(feed_id, location)))
    return feed_id


def renew(connection: Connection, feed_id: int, location: Location, *, full_text: bool | None) -> None:
    """It was added again. One that was failing or gone is tried again at once."""
    setting = feeds.c.full_text if full_text is None else full_text
    _set(connection, feed_id, full_text=setting, **_columns(feed_id, location))
    connection.execute(update(feeds).where(feeds.c.id == feed_id, feeds.c.state != "ok").values(state="waiting"))


def move(connection: Connection, feed_id: int, location: Location) -> None:
    """If another feed is there already, this one goes."""
    others = connection.scalars(select(feeds.c.address).where(feeds.c.id != feed_id)).all()
    if without_password(location.address) in map(without_password, others):
        remove(connection, feed_id)
    else:
        _set(connection, feed_id, **_columns(feed_id, location))


def remove(connection: Connection, feed_id: int) -> None:
    connection.execute(delete(feeds).where(feeds.c.id == feed_id))
    connection.execute(delete(feed_items).where(feed_items.c.feed == feed_id))


def note_success(connection: Connection, feed_id: int, title: str) -> None:
    """A title that it has, perhaps the user's own from an OPML list, stays."""
    kept = func.coalesce(func.nullif(feeds.c.title, ""), _title(title))
    _set(connection, feed_id, state="ok", last_success_at=int(time.time()), title=kept)


def note_failure(connection: Connection, feed_id: int, cause: str, *, gone: bool = False) -> None:
    state = "gone" if gone else "failing"
    _set(connection, feed_id, state=state, last_error_at=int(time.time()), **failure_columns(cause, _text))


def note_items(connection: Connection, feed_id: int, dates: Mapping[str, int | None]) -> None:
    """`dates` is from each item's digest to its date."""
    own, now = feed_items.c.feed == feed_id, int(time.time())
    known = connection.scalars(select(feed_items.c.digest).where(own, among(connection, feed_items.c.digest, dates)))
    new = dates.keys() - set(known)
    if new and _set(connection, feed_id, articles=feeds.c.articles + len(new)):
        rows = [{"feed": feed_id, "digest": each, "published_at": min(dates[each] or now, now)} for each in new]
        connection.execute(insert(feed_items), rows)


def to_poll(connection: Connection) -> dict[Polled, bool]:
    """Each with whether it waits for a first poll."""
    columns = [feeds.c[name] for name in Polled._fields]
    rows = connection.execute(select(*columns, feeds.c.state).where(feeds.c.state != "gone"))
    return {Polled(*row[:-1]): row.state == "waiting" for row in rows}


def feed(connection: Connection, id_or_url: int | str) -> Feed:
    feed_id = ids_by_url(connection).get(without_password(id_or_url)) if isinstance(id_or_url, str) else id_or_url
    found = _views(connection, feeds.c.id == feed_id, 1) if feed_id and abs(feed_id) <= lists.MAX_INTEGER else []
    if not found:
        raise NotFoundError("there is no feed {public_url}", public_url=public_url(str(id_or_url)))
    return found[0]


def list_feeds(connection: Connection, limit: int, cursor: str | None) -> Page[Feed]:
    (after,) = lists.decode(cursor, "feeds", 1) if cursor else [0]
    found, following = lists.cut(_views(connection, feeds.c.id > after, limit + 1), limit, "feeds", lambda f: [f.id])
    return Page(list(found), following)


def _views(connection: Connection, condition: ColumnElement[bool], limit: int) -> list[Feed]:
    now, dated = int(time.time()), feed_items.c.published_at
    start = now - _RATE_DAYS * DAY
    recent = (
        select(feed_items.c.feed, func.count().label("recent"), func.min(dated).label("earliest"))
        .where(dated > start)
        .group_by(feed_items.c.feed)
        .subquery()
    )

    def view(row: AnyRow) -> Feed:
        # A new feed is known only as far back as its items go.
        known_since = max(start, min(row.added_at, row.earliest or now))
        values: dict[str, Any] = {"articles_per_day": round((row.recent or 0) * DAY / max(DAY, now - known_since), 1)}
        values |= {name: value for name, value in row._asdict().items() if name in Feed.__dataclass_fields__}
        values |= {name: moment(values[name]) for name in _TIMES}
        values |= {"url": without_password(row.address), "last_error": last_error(row)}
        return Feed(**values)

    query = select(feeds, recent).outerjoin(recent, recent.c.feed == feeds.c.id).where(condition)
    return list(map(view, connection.execute(query.order_by(feeds.c.id).limit(limit))))


def _columns(feed_id: int, location: Location) -> dict[str, object]:
    """The column `url` is what readers may see."""
    return {"url": public_url(location.address, feed_id), **location._asdict()}


def _title(title: str) -> str:
    """Many lists and some feeds give the address as the title, token and all."""
    return "" if "://" in title else _text(title)


def _set(connection: Connection, feed_id: int, **values: object) -> bool:
    """False if it has been removed."""
    return connection.execute(update(feeds).where(feeds.c.id == feed_id).values(**values)).rowcount > 0


def _text(text: str) -> str:
    return storable(" ".join(text.split())[:_MAX_TEXT_CHARS])
