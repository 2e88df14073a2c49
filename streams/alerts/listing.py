"""Alerts as a reader gets them. Their words are read from the articles each time, so none outlives a deletion."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from matcher.article import DAY
from matcher.search.matching import passage
from storage import alerts
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.events import texts_of
from storage.export import summary, summary_fields
from storage.matches import Named
from storage.outlets import outlet_id, outlet_name
from storage.views import Original, moment
from storage.watches import Alert
from streams.alerts.queries import parsed

WEEK = 7 * DAY
_ARTICLES_LISTED = 100


class _Parts(NamedTuple):
    id: str
    watch: AnyRow
    found_at: int
    new_story: bool
    rows: list[AnyRow]


def source_names(rows: Iterable[AnyRow]) -> list[str]:
    names: dict[int, str] = {}
    for row in rows:
        if name := outlet_name(row.source, row.url):
            names.setdefault(outlet_id(name), name)
    return list(names.values())


def folded(rows: Sequence[AnyRow]) -> list[Original]:
    """A repost whose original is not among them stands for itself."""
    keys, reposts = {row.key for row in rows}, defaultdict(list)
    for row in rows:
        reposts[row.duplicate_of].append(summary(row))
    return [Original(*summary_fields(row), reposts[row.key]) for row in rows if row.duplicate_of not in keys]


def stored(connection: Connection, watches: Mapping[int, AnyRow], raised: Sequence[AnyRow], site: str) -> list[Alert]:
    members = alerts.members(connection, raised)
    parts = [
        _Parts(f"{row.watch:x}-{row.seq}", watches[row.watch], row.found_at, row.new_story, members[row.watch, row.seq])
        for row in raised
    ]
    return _alerts(connection, [each for each in parts if each.rows], site)


def would_have_found(
    connection: Connection, watch: AnyRow, named: Named, until: int, limit: int, site: str
) -> tuple[int, list[Alert]]:
    """In the week up to then: how many, and the latest."""
    units: dict[int, list[AnyRow]] = defaultdict(list)
    for row in alerts.published(connection, until - WEEK + 1, until, parsed(watch.query), named):
        units[getattr(row, watch.grain)].append(row)
    left_out = alerts.digests(connection, [rows[0].key for rows in units.values() if watch.grain != "article"])
    found = [rows for rows in reversed(units.values()) if rows[0].key not in left_out]
    opening = alerts.opening_events(connection, {rows[0].story for rows in found[:limit]})
    parts = [
        _Parts(f"preview-{rows[0].key}", watch, rows[0].time, rows[0].event in opening, rows) for rows in found[:limit]
    ]
    return len(found), _alerts(connection, parts, site)


def _alerts(connection: Connection, parts: list[_Parts], site: str) -> list[Alert]:
    texts = texts_of(connection, {each.rows[0].key for each in parts})
    return [_alert(each, texts[each.rows[0].key].text, site) for each in parts]


def _alert(parts: _Parts, text: str, site: str) -> Alert:
    watch, rows, first = parts.watch, parts.rows, parts.rows[0]
    return Alert(
        id=parts.id,
        watch=watch.name,
        story_id=first.story,
        event_id=first.event,
        title=first.headline,
        passage=passage(parsed(watch.query), text) or first.headline,
        sources=source_names(rows),
        story_status="new" if parts.new_story else "continuing",
        link=f"{site}stories/{first.story}" if watch.grain == "story" else f"{site}events/{first.event}",
        language=first.language,
        found_at=moment(parts.found_at),
        article_count=len(rows),
        articles=folded(rows[:_ARTICLES_LISTED]),
    )
