"""Alerts as a reader gets them. All but the headline is read from the articles each time."""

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
from storage.watches import Alert, AlertKind, Watch
from streams.alerts.queries import parsed
from streams.settings import zone_named

WEEK = 7 * DAY
_ARTICLES_LISTED = 100


class _Parts(NamedTuple):
    id: str
    watch: str
    query: str
    grain: str
    found_at: int
    new_story: bool
    rows: list[AnyRow]
    headline: str | None = None  # as it was told
    is_rewritten: bool = False  # its article has since raised another alert
    kind: AlertKind = "news"
    updates: str | None = None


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
    own, parts = alerts.reports(connection, {row.article for row in raised if row.article}), []
    for row in raised:
        watch, held, first = watches[row.watch], members[row.watch, row.seq], own.get(row.article)
        others = [each for each in held if each.key != row.article]
        parts.append(
            _Parts(
                f"{row.watch:x}-{row.seq}",
                watch.name,
                watch.query,
                watch.grain,
                row.found_at,
                row.new_story,
                [first, *others] if first and (len(others) < len(held) or not others) else others,
                row.headline if first else None,
                is_rewritten=not held,
                kind=row.kind,
                updates=f"{row.watch:x}-{row.updates}" if row.updates else None,
            )
        )
    return _alerts(connection, [each for each in parts if each.rows], site)


def would_have_found(
    connection: Connection, watch: Watch, named: Named, until: int, limit: int, site: str
) -> tuple[int, list[Alert]]:
    """In the week up to then: how many, and the latest."""
    units: dict[int, list[AnyRow]] = defaultdict(list)
    zone = zone_named(watch.timezone)
    for row in alerts.published(connection, until - WEEK + 1, until, parsed(watch.query), named, zone):
        units[getattr(row, watch.on)].append(row)
    left_out = alerts.digests(connection, [rows[0].key for rows in units.values() if watch.on != "article"])
    found = [rows for rows in reversed(units.values()) if rows[0].key not in left_out]
    opening = alerts.opening_events(connection, {rows[0].story for rows in found[:limit]})
    parts = [
        _Parts(
            f"preview-{rows[0].key}", watch.name, watch.query, watch.on, rows[0].time, rows[0].event in opening, rows
        )
        for rows in found[:limit]
    ]
    return len(found), _alerts(connection, parts, site)


def _alerts(connection: Connection, parts: list[_Parts], site: str) -> list[Alert]:
    texts = texts_of(connection, {each.rows[0].key for each in parts})
    return [_alert(each, texts[each.rows[0].key].text, site) for each in parts]


def _alert(parts: _Parts, text: str, site: str) -> Alert:
    first = parts.rows[0]
    rows = sorted(parts.rows, key=lambda row: row.event != first.event)  # so that a source's link is to this event
    title = parts.headline or first.headline
    return Alert(
        id=parts.id,
        watch=parts.watch,
        story_id=first.story,
        event_id=first.event,
        title=title,
        passage=title if parts.is_rewritten else passage(parsed(parts.query), text) or title,
        sources=source_names(rows),
        story_status="new" if parts.new_story else "continuing",
        link=f"{site}stories/{first.story}" if parts.grain == "story" else f"{site}events/{first.event}",
        language=first.language,
        found_at=moment(parts.found_at),
        article_count=len(rows),
        articles=folded(rows[:_ARTICLES_LISTED]),
        kind=parts.kind,
        updates=parts.updates,
    )
