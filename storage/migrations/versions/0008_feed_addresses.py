"""Takes the tokens in feeds' addresses out of what readers see: feeds, refusals, and the links and ids of articles."""

import json
import re

import sqlalchemy as sa
from alembic import op

from storage.feed_addresses import field_without, public_url, tokens_in

revision = "0008"
down_revision = "0007"

feeds = sa.table("feeds", *map(sa.column, ("id", "name", "url", "address", "title", "last_error")))
refusals = sa.table("refusals", *map(sa.column, ("digest", "origin", "reason")), sa.column("content", sa.LargeBinary))
articles = sa.table("articles", *map(sa.column, ("key", "namespace", "id", "url")))
tombstones = sa.table("tombstones", *map(sa.column, ("key", "namespace", "id")))
contents = sa.table("contents", *map(sa.column, ("key", "fields")))

# In an origin, a line's or an item's number follows the address.
_ADDRESS = re.compile(r"https?://[^/\s]*\S*?(?=(?::\d+)?[,:]?(?:\s|$))")


def upgrade() -> None:
    connection, tokens = op.get_bind(), set[str]()
    for feed in connection.execute(sa.select(feeds)).all():
        tokens |= tokens_in(feed.name, feed.address)
        shown = {"title": _masked(feed.title), "last_error": feed.last_error and _masked(feed.last_error)}
        connection.execute(
            sa.update(feeds).where(feeds.c.id == feed.id).values(url=public_url(feed.address, feed.id), **shown)
        )
    of_feeds = sa.select(refusals.c.digest, refusals.c.origin).where(refusals.c.origin.like("http%://%"))
    for digest, origin in connection.execute(of_feeds).all():
        tokens |= (own := tokens_in(*_ADDRESS.findall(origin)))  # `ingest URL` leaves no other trace of its feed
        if _masked(origin) != origin:
            _mend_refusal(connection, digest, own)
    if tokens:
        _mend_articles(connection, tokens)


def _masked(text: str) -> str:
    return _ADDRESS.sub(lambda found: public_url(found[0]), text)


def _mend_refusal(connection: sa.Connection, digest: str, tokens: set[str]) -> None:
    origin, reason, content = connection.execute(
        sa.select(refusals.c.origin, refusals.c.reason, refusals.c.content).where(refusals.c.digest == digest)
    ).one()
    for token in tokens:
        content = content.replace(token.encode(), b"")
    mended = {"origin": _masked(origin), "reason": _masked(reason), "content": content}
    connection.execute(sa.update(refusals).where(refusals.c.digest == digest).values(mended))


def _mend_articles(connection: sa.Connection, tokens: set[str]) -> None:
    """One pass over the narrow tables. Only the records of the articles that change are read."""
    for table, names in ((articles, ("id", "url")), (tombstones, ("id",))):
        changed = {}
        query = sa.select(table.c.key, *table.c[names]).execution_options(yield_per=10_000)
        for key, *values in connection.execute(query):
            mended = [value and field_without(name, value, tokens) for name, value in zip(names, values, strict=True)]
            if mended != values:
                changed[key] = dict(zip(names, mended, strict=True))
        for key, columns in changed.items():
            connection.execute(sa.update(table).where(table.c.key == key).values(columns))
            if fields := connection.scalar(sa.select(contents.c.fields).where(contents.c.key == key)):
                record = {
                    name: field_without(name, value, tokens) if isinstance(value, str) else value
                    for name, value in json.loads(fields).items()
                }
                connection.execute(sa.update(contents).where(contents.c.key == key).values(fields=json.dumps(record)))
