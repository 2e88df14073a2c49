"""The parts that briefings and reports are both built from: the news of a span, by event, with its lead articles."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, tzinfo
from itertools import product

from matcher.search.query import Node
from matcher.summaries.extractive import EventSummary
from matcher.text.headlines import best_first
from storage import alerts
from storage.backends.sql import AnyRow
from storage.corrections import hidden_events
from storage.database import Connection
from storage.days import moment
from streams.timelines.summariser import Subject, Summariser

_ARTICLES_READ = 4


def news_among(connection: Connection, rows: Sequence[AnyRow]) -> list[AnyRow]:
    """Without digests, and the events that an editor hid."""
    digests = alerts.digests(connection, [row.key for row in rows])
    hidden = hidden_events(connection)
    return [row for row in rows if row.key not in digests and row.event not in hidden]


def reach(rows: Iterable[AnyRow]) -> int:
    """How many outlets reported it. An original that names none counts as one."""
    return len({row.outlet or -row.article for row in rows})


def grouped(level: str, rows: Iterable[AnyRow]) -> list[list[AnyRow]]:
    """The most reported first: by outlets, then by articles, then the earliest."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, level)].append(row)
    return sorted(groups.values(), key=lambda own: (-reach(own), -len(own)))


def revised(row: AnyRow) -> datetime | None:
    return moment(row.revised_at, alerts.is_revised_on_a_date(row))


def revised_after(row: AnyRow, end: int | None, zone: tzinfo) -> bool:
    return end is not None and (at := revised(row)) is not None and at.astimezone(zone).timestamp() > end


def central(rows: Sequence[AnyRow], end: int | None, zone: tzinfo) -> list[AnyRow]:
    """The originals, the most typical headline first. Those that were rewritten after `end` are a last resort."""
    keys = {row.key for row in rows}
    originals = [row for row in rows if row.duplicate_of not in keys]
    originals = [row for row in originals if not revised_after(row, end, zone)] or originals
    return [originals[at] for at in best_first([row.headline for row in originals])]


def leads(
    connection: Connection,
    summariser: Summariser,
    events: Sequence[Sequence[AnyRow]],
    query: Node | None = None,
    will_do: Callable[[str, AnyRow], bool] = lambda *_: True,
) -> dict[int, tuple[AnyRow, EventSummary]]:
    """By event, an article and its summary, since sentences of several outlets read badly together.

    It is the first whose opening sentence will do. If none does, the summary has no sentences.
    """
    found: dict[int, tuple[AnyRow, EventSummary]] = {}
    told: set[int] = set()
    for place, code in product(range(_ARTICLES_READ), {rows[0].language for rows in events}):
        wanted = (rows for rows in events if rows[0].language == code and rows[0].event not in told)
        read = [rows[place] for rows in wanted if place < len(rows)]
        subjects = [Subject((row.key,), row.arrival, row.pruned, query) for row in read]
        for row, extract in zip(read, summariser.summaries(connection, code, subjects), strict=True):
            found.setdefault(row.event, (row, extract._replace(sentences=[])))
            if extract.sentences and will_do(extract.sentences[0][0], row):
                found[row.event] = row, extract
                told.add(row.event)
    return found
